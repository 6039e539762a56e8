// Times each reader on a file of the usual size, read ten times, beside one file of ten times that size.
// It counts processor time, which other work on the machine disturbs less.
import { stringify } from 'yaml';
import { packTar } from '../src/os/tar.ts';
import { planEvent } from '../src/server/exchange/imports/events.ts';
import { createFindings } from '../src/server/exchange/imports/findings.ts';
import { convertLudusConfig } from '../src/server/exchange/imports/ludus/convert.ts';
import { readRosterFile } from '../src/server/exchange/imports/roster.ts';
import { readSource } from '../src/server/exchange/imports/source.ts';
import { sentFolder } from '../src/server/library/range-files/folder.ts';
import { readRangeFile } from '../src/server/library/range-files/read.ts';
import { archiveOf } from '../test/support/archives.ts';
import { CHALLENGE_YML, ctfdExport, workbookFiles } from '../test/support/other-tools.ts';
import { filesOf } from '../test/support/range-files.ts';
import { compare, printMachine } from './report.ts';

const ROUNDS = Number(process.argv[2] ?? 7);
const AT_MOST = 1.5;

const times = <T>(count: number, make: (id: number) => T) =>
  Array.from({ length: count }, (_, index) => make(index + 1));

async function readEvent(content: Buffer) {
  const findings = createFindings();
  return planEvent(await readSource({ name: 'file', content }, findings), new Date(), findings);
}
const readRoster = (bytes: Buffer) => readRosterFile('file', bytes, createFindings());
const people = (count: number) => [
  ['Name', 'Email', 'Team'],
  ...times(count, (id) => [`Player ${id}`, `p${id}@example.test`, `Team ${id >> 2}`]),
];

function exportOf(count: number) {
  const submissions = times(count * 100, (id) => ({
    id,
    challenge_id: (id % count) + 1,
    team_id: Math.ceil(id / 50),
    user_id: Math.ceil(id / 50),
    type: id % 5 ? 'incorrect' : 'correct',
    provided: `guess ${id}`,
    date: '2024-05-04T10:00:00',
  }));
  return ctfdExport({
    challenges: times(count, (id) => ({ id, name: `Task ${id}`, value: 100 })),
    flags: times(count, (id) => ({ challenge_id: id, content: `ctf{${id}}` })),
    teams: times(count * 2, (id) => ({ id, name: `Team ${id}` })),
    users: times(count * 2, (id) => ({ id, name: `p${id}`, email: `p${id}@example.test`, team_id: id })),
    submissions,
    solves: submissions.filter(({ type }) => type === 'correct'),
  });
}

const ludusOf = (count: number) => ({
  ludus: times(count, (id) => ({
    vm_name: `m${id}`,
    template: 'debian',
    vlan: 10 + (id % 4),
    ip_last_octet: 10 + (id >> 2),
  })),
  network: {
    rules: times(count / 5, (id) => ({
      vlan_src: 10 + (id % 4),
      vlan_dst: 'all',
      protocol: 'tcp',
      ports: id * 10,
      action: 'DROP',
    })),
  },
});

const rangeOf = (count: number) => ({
  name: 'Bench',
  subnets: [{ name: 'Lab', cidr: '10.10.0.0/20' }],
  systems: times(count, (id) => ({ hostname: `m${id}`, image: 'debian', run: `echo ${id}` })),
});

const KINDS: [
  what: string,
  usual: number,
  make: (count: number) => Buffer | Promise<Buffer>,
  read: (bytes: Buffer) => unknown,
][] = [
  ['challenges in a CTFd export, with 100 submissions each', 40, exportOf, readEvent],
  [
    'challenges in a CSV file',
    40,
    (count) =>
      Buffer.from(
        ['name,value,flags,hints', ...times(count, (id) => `Task ${id},100,ctf{${id}},"One,Two"`)].join('\n'),
      ),
    readEvent,
  ],
  [
    'ctfcli challenges',
    40,
    (count) =>
      packTar(
        times(count, (id) => [
          {
            path: `${id}/challenge.yml`,
            content: Buffer.from(CHALLENGE_YML.replaceAll(/lock|key-/gi, `$&${id}`)),
          },
          { path: `${id}/dist/key.txt`, content: Buffer.from('brass') },
        ]).flat(),
      ),
    readEvent,
  ],
  ['people in a CSV file', 100, (count) => Buffer.from(people(count).join('\n')), readRoster],
  ['people in a workbook', 100, (count) => archiveOf('zip', workbookFiles(people(count))), readRoster],
  [
    'machines in a Ludus config',
    20,
    (count) => Buffer.from(stringify(ludusOf(count))),
    (bytes) =>
      convertLudusConfig({ path: 'file', bytes, images: {}, offered: { images: ['debian'], types: [] } }),
  ],
  [
    'systems in a range file',
    20,
    (count) => Buffer.from(stringify(rangeOf(count))),
    async (bytes) => readRangeFile(await sentFolder({ Files: filesOf({ 'range.yaml': bytes }) }, 'range')),
  ],
];

printMachine();
for (const [what, usual, make, read] of KINDS) {
  const timed = (bytes: Buffer, repeats: number) => async () => {
    const start = process.cpuUsage();
    for (let turn = 0; turn < repeats; turn += 1) await read(bytes);
    const { user, system } = process.cpuUsage(start);
    return (user + system) / 1000;
  };
  const [small, large] = [await make(usual), await make(usual * 10)];
  await compare(
    `${usual * 10} ${what}, against ten files of ${usual}`,
    ROUNDS,
    AT_MOST,
    timed(large, 1),
    timed(small, 10),
  );
}
