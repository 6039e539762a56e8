import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { damaged, expectReadOrRefused } from '../../../../test/support/damage.ts';
import * as made from '../../../../test/support/other-tools.ts';
import { csvFile } from '../../../contract/csv.ts';
import { findTable, readingsOf } from '../../../contract/exchange/imports/table.ts';
import { layOut } from '../../../contract/library/range-files/layout.ts';
import { rangeFile } from '../../../contract/library/range-files/range-file.ts';
import { contains } from '../../../contract/ranges/network/addresses.ts';
import { packTar } from '../../../os/tar.ts';
import { planEvent } from './events.ts';
import { createFindings } from './findings.ts';
import { convertLudusConfig } from './ludus/convert.ts';
import { readRosterFile } from './roster.ts';
import { readSource } from './source.ts';

const packed = (files: [string, string][]) =>
  packTar(files.map(([path, text]) => ({ path, content: Buffer.from(text) })));

async function tasksOf(content: string | Buffer, name = 'c.csv') {
  const findings = createFindings();
  const source = await readSource({ name, content: Buffer.from(content) }, findings);
  return planEvent(source, new Date(), findings).tasks.flags.map(({ FlagId: _label, ...flag }) => flag);
}

async function peopleOf(content: string | Buffer) {
  const { people } = await readRosterFile('r.csv', Buffer.from(content), createFindings());
  return people.map(({ email, name, team }) => [email, name, team]);
}

const ludus = (text: string) =>
  convertLudusConfig({
    path: 'l.yml',
    bytes: Buffer.from(text),
    images: {},
    offered: { images: ['debian'], types: [{ Id: 'small', RAM: 1, vCPU: 1 }] },
  });

const PEOPLE = [
  ['zoe@harbour.test', 'Zoë Quay', 'Otters'],
  ['al@harbour.test', 'Pier, Al', undefined],
];

describe('files as people save them', () => {
  test.each<[string, (text: string) => string | Buffer]>([
    ['as they are', (text) => text],
    ['with a byte order mark and CRLF', (text) => `\uFEFF${text.replaceAll('\n', '\r\n')}`],
    ['in a code fence', (text) => `\`\`\`csv\n${text}\`\`\``],
    ['in UTF-16', (text) => Buffer.from(`\uFEFF${text}`, 'utf16le')],
    ['in Windows-1252', (text) => Buffer.from(text, 'latin1')],
    ['with a title and empty rows', (text) => `Spring, 2027\n\n${text.replaceAll('\n', '\n,,\n')}`],
    ['with headings in capitals', (text) => text.replace(/.*/, (line) => line.toUpperCase())],
    [
      'with semicolons',
      (text) => text.replaceAll(/"(?:[^"]|"")*"|,/g, (part) => (part === ',' ? ';' : part)),
    ],
    [
      'with tabs and spaces',
      (text) => text.replaceAll(/"(?:[^"]|"")*"|,/g, (part) => (part === ',' ? '\t ' : part)),
    ],
  ])('%s', async (_how, saved) => {
    expect(await peopleOf(saved(made.ROSTER_CSV))).toEqual(PEOPLE);
    expect(await tasksOf(saved(made.CHALLENGES_CSV))).toMatchObject([
      {
        Name: 'Café',
        Value: 100,
        CorrectAnswers: ['ctf{a}', 'ctf{b,c}'],
        Hint: 'Look left, then right',
        FurtherHints: [{ Text: 'Look up' }],
      },
      { Name: 'Ebb', Value: 300, HintCost: 5, Decay: { Function: 'parabolic', Rate: 5, Minimum: 1 } },
    ]);
  });

  test('numbers as spreadsheets write them, above their sum', async () => {
    const tasks = await tasksOf('name;value\nA;1.5E+03\nB;1 500\nC;1500,00\nD;１５００\nTotal;6000');
    expect(tasks.map(({ Value }) => Value)).toEqual([1500, 1500, 1500, 1500]);
  });

  test('a workbook, with its columns in another order', async () => {
    const rows = [
      ['Class 4B'],
      [],
      ['Group', 'E-Mail', 'Name'],
      ['Otters', 'zoe@harbour.test', 'Zoë Quay'],
      ['', 'al@harbour.test', 'Pier, Al'],
    ];
    expect(await peopleOf(await packed(made.workbookFiles(rows)))).toEqual(PEOPLE);
  });

  test('a workbook whose table is on a later sheet', async () => {
    const cover = [['Title', 'Spring cup']];
    const people = [['Email'], ['zoe@harbour.test']];
    const book = await packed(
      made.workbookFiles(cover, people, [
        ['Name', 'Points'],
        ['Tide', '50'],
      ]),
    );
    expect(await tasksOf(book)).toMatchObject([{ Name: 'Tide', Value: 50 }]);
    const findings = createFindings();
    expect((await readRosterFile('r.xlsx', book, findings)).people).toMatchObject([
      { email: 'zoe@harbour.test' },
    ]);
    expect(findings.warnings()).toEqual(['These sheets are not read: Sheet1; Sheet3']);
  });

  test('whatever we write as CSV is read back', () => {
    const cell = fc
      .string({ unit: fc.constantFrom(...Array.from('a=\'", ;\n-@')) })
      .map((text) => text.trim());
    fc.assert(
      fc.property(fc.array(cell), (cells) => {
        const text = csvFile([['id', 'name'], ...cells.map((each, index) => [index, each])]).replaceAll(
          '\r\n',
          '\n',
        );
        const table = findTable(readingsOf(text), { id: /^id$/, name: /^name$/ }, ['name']);
        expect(table?.rows.map(({ get }) => get('name'))).toEqual(cells);
      }),
    );
  });
});

test.each<[(text: string) => unknown, string, string]>([
  [tasksOf, 'name,value\nA,1.000', 'c.csv:2: value: 1.000 could be a fraction or thousands'],
  [tasksOf, 'name,flags\nA,"ctf{a,b}"', 'c.csv:2: flags: The comma after ctf{a would cut a flag in two'],
  [tasksOf, 'name,hints\n"A\nB",x\nC,left, then right', 'c.csv:4: It has more cells than there are headings'],
  [tasksOf, 'name,hints\nA,"open\nB,x', 'c.csv:2: A quote is opened and not closed'],
  [tasksOf, 'name,Value,Points\nA,1,2', 'c.csv:1: The columns "Value" and "Points" mean the same'],
  [tasksOf, 'name,Points\nA,-5', 'c.csv:2: Points: Points cannot be negative'],
  [tasksOf, 'name,requirements\nA,B\nB,A', 'c.csv:2: requirements: These prerequisites wait for each other'],
  [tasksOf, '\n', 'c.csv: It is empty'],
  [tasksOf, made.ROSTER_CSV, 'c.csv:1: This is a roster'],
  [peopleOf, 'Email,Team\n\nzoe@harbour,A', 'r.csv:3: Email: "zoe@harbour" is not an email address'],
  [peopleOf, 'Email,Team\na@b.test,A\na@b.test,B', 'r.csv:3: Team: a@b.test is on A in line 2'],
  [ludus, made.LUDUS_CONFIG.replace('80:81', 'web'), 'l.yml:8: network.rules[1].ports[0]: It must be a port'],
])('a refusal names its cause: %#', async (read, text, message) => {
  await expect(async () => read(text)).rejects.toThrow(message);
});

test('allow-lists never pass what Ludus stops, and stop what it passes only with a warning', () => {
  const machines = [10, 20].flatMap((vlan) =>
    [5, 6].map((octet) => ({ vm_name: `m${vlan}-${octet}`, template: 'debian', vlan, ip_last_octet: octet })),
  );
  const [side, octet, action] = [
    fc.constantFrom(10, 20, 'all', 'public', 'wireguard'),
    fc.constantFrom(undefined, undefined, 5, 6),
    fc.constantFrom('ACCEPT', 'DROP'),
  ];
  const rule = fc
    .record({
      vlan_src: side,
      vlan_dst: side,
      from: octet,
      to: octet,
      action,
      protocol: fc.constantFrom('all', 'tcp', 'icmp'),
      ports: fc.constantFrom('all', '22', '20:80'),
    })
    .map(({ from, to, ...rest }) => ({
      ...rest,
      ip_last_octet_src: /^[pw]/.test(String(rest.vlan_src)) ? undefined : from,
      ip_last_octet_dst: /^[pw]/.test(String(rest.vlan_dst)) ? undefined : to,
      ports: rest.protocol === 'tcp' ? rest.ports : 'all',
    }));
  const ends: { vlan: number | string; octet?: number; address: string }[] = [
    ...machines.map(({ vlan, ip_last_octet }) => ({
      vlan,
      octet: ip_last_octet,
      address: `10.10.${vlan}.${ip_last_octet}`,
    })),
    { vlan: 'wireguard', address: '172.19.254.9' },
    { vlan: 'public', address: '203.0.113.9' },
  ];
  const inside = ({ vlan }: (typeof ends)[number]) => typeof vlan === 'number';
  const is = (named: unknown, last: number | undefined, end: (typeof ends)[number]) =>
    (named === end.vlan || (named === 'all' && inside(end))) && (!last || last === end.octet);
  const pairs = ends
    .flatMap((from) => ends.map((to) => [from, to] as const))
    .filter(([from, to]) => from.vlan !== 'public' && from.vlan !== to.vlan && (inside(from) || inside(to)));

  fc.assert(
    fc.property(
      fc.record({
        rules: fc.array(rule, { maxLength: 5 }),
        inter_vlan_default: action,
        external_default: action,
      }),
      (network) => {
        const { File, Warnings } = ludus(JSON.stringify({ ludus: machines, network }));
        const { subnets } = layOut(rangeFile.parse(parse(File))).layout!;
        for (const [from, to] of pairs)
          for (const [protocol, port] of [
            ['tcp', 22],
            ['tcp', 80],
            ['tcp', 81],
            ['udp', 22],
            ['icmp', 0],
          ] as const) {
            const last = network.rules.findLast(
              (each) =>
                is(each.vlan_src, each.ip_last_octet_src, from) &&
                is(each.vlan_dst, each.ip_last_octet_dst, to) &&
                ['all', protocol].includes(each.protocol) &&
                { all: true, '22': port === 22, '20:80': port <= 80 }[each.ports],
            );
            const usual =
              to.vlan === 'public'
                ? network.external_default
                : inside(from) && inside(to)
                  ? network.inter_vlan_default
                  : 'ACCEPT';
            const lets = (own: string, list: 'inbound' | 'outbound', peer: string) =>
              subnets
                .find(({ cidr }) => contains(cidr, own))
                ?.[list].some(
                  (each) =>
                    ['-1', protocol].includes(each.protocol) &&
                    each.fromPort <= port &&
                    port <= each.toPort &&
                    contains(each.ipRange, peer),
                ) ?? true;
            const ours =
              lets(from.address, 'outbound', to.address) && lets(to.address, 'inbound', from.address);
            const theirs = (last?.action ?? usual) === 'ACCEPT';
            if (ours || !Warnings.some((warning) => warning.includes('is blocked')))
              expect(ours).toBe(theirs);
          }
      },
    ),
    { numRuns: 60 },
  );
});

describe('damaged files are read or refused, and nothing else', () => {
  const oneDamaged = (files: [string, string][]) =>
    fc
      .nat(files.length - 1)
      .chain((index) => damaged(files[index]![1]).map((text) => files.with(index, [files[index]![0], text])));
  const cells = Object.entries(made.CTFD_TABLES).flatMap(([table, rows]) =>
    Object.keys(rows[0] ?? {}).map((field) => [table, field] as const),
  );
  const wrongValue = fc
    .tuple(fc.constantFrom(...cells), fc.jsonValue({ maxDepth: 2 }))
    .map(([[table, field], value]) => {
      const rows = made.CTFD_TABLES[table]!;
      return made.ctfdFiles({ ...made.CTFD_TABLES, [table]: rows.with(0, { ...rows[0], [field]: value }) });
    });
  const archived = async (files: [string, string][]) => tasksOf(await packed(files));

  test.each<[string, fc.Arbitrary<any>, (given: any) => unknown]>([
    ['a CSV of challenges', damaged(made.CHALLENGES_CSV), tasksOf],
    ['a roster', damaged(made.ROSTER_CSV), peopleOf],
    [
      'a workbook',
      oneDamaged(made.workbookFiles([['Email'], ['a@b.test']])),
      async (files) => peopleOf(await packed(files)),
    ],
    [
      'ctfcli files',
      oneDamaged([
        ['challenge.yml', made.CHALLENGE_YML],
        ['dist/key.txt', ''],
      ]),
      archived,
    ],
    ['a CTFd export', fc.oneof(oneDamaged(made.ctfdFiles()), wrongValue), archived],
    ['a Ludus config', damaged(made.LUDUS_CONFIG), ludus],
  ])('%s', (_what, inputs, read) => expectReadOrRefused(inputs, read));
});
