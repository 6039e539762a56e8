// What Update Range takes from a range besides its disks: all that its template lacks or has differently.
import { isDeepStrictEqual } from 'node:util';
import type { Blueprint } from '../../platform/database/tables/blueprint.ts';
import type { StoredCredential } from '../../platform/database/tables/range-parts.ts';
import type { RangeRow } from '../../platform/database/tables/ranges.ts';
import { openValues } from '../../platform/secrets.ts';
import { describeRange, describeSystems } from '../../ranges/model/describe.ts';
import { wholeScript } from '../../ranges/model/parts.ts';
import type { FullSystem } from '../../ranges/model/systems.ts';
import type { RangeServices } from '../../ranges/services.ts';
import { readmesOf } from '../range-files/standing.ts';
import type { Personalised } from './launch.ts';
import type { HeldTemplate } from './versions.ts';

type Item = [name: string, value: unknown];

/** An absent field and an empty one mean the same. */
const plain = (value: unknown): unknown =>
  JSON.parse(
    JSON.stringify([value], (_key, each: unknown) =>
      each === '' || (Array.isArray(each) && each.length === 0) ? undefined : each,
    ),
  );

/** A range's parts by kind. One that is empty has nothing to lose, and is not listed. */
function partsOf(
  { secrets }: RangeServices,
  blueprint: Blueprint,
  staying: Set<string>,
): Record<string, Item[]> {
  const { systems, subnets, apps = [], vpnDns = {} } = blueprint;
  const settings = (values: Record<string, string | string[] | undefined>) =>
    Object.entries(values).flatMap(([name, value]): Item[] =>
      value?.length ? [[`${name} ${[value].flat().join(' ')}`, value]] : [],
    );
  const login = ({ id: _id, sealedPassword, sealedSftpPassword, sealedKey, ...rest }: StoredCredential) => [
    rest,
    [sealedPassword, sealedSftpPassword, sealedKey].map((sealed) => sealed && secrets.open(sealed)),
  ];

  return {
    'Subnets and their rules': subnets.map((subnet) => [subnet.name, subnet]),
    'Network settings': settings({
      network: blueprint.cidr,
      'attacker interface': blueprint.attackerInterface,
    }),
    'DHCP settings': settings({ domain: blueprint.domain, 'DNS servers': blueprint.dnsServers }),
    'VPN DNS settings': Object.entries(vpnDns).flatMap(([side, dns]) =>
      settings({ [`${side} domains`]: dns.domains, [`${side} DNS servers`]: dns.dnsServers }),
    ),
    'Settings of systems': systems
      .filter(({ hostname }) => staying.has(hostname))
      .map(({ hostname, name, type, diskGb, addresses, attacker, kernelAccess = false }) => [
        name,
        [hostname, type, diskGb, addresses, attacker, kernelAccess],
      ]),
    Apps: apps.map((app) => [app.name, app]),
    'Launch scripts': systems.flatMap(({ name, script }): Item[] =>
      script ? [[name, [script.type, wholeScript(script), script.after.toSorted()]]] : [],
    ),
    'Launch playbooks': systems.flatMap(({ name, playbooks = [] }) =>
      playbooks.map((each): Item => [
        `${each.name} on ${name}`,
        [each.contentId, openValues(secrets, each.sealedVariables)],
      ]),
    ),
    Credentials: systems.flatMap(({ name, credentials }) =>
      [credentials?.console ?? [], credentials?.cached ?? []]
        .flat()
        .map((entry): Item => [`${entry.username || entry.protocol} on ${name}`, login(entry)]),
    ),
    Parameters: Object.keys(openValues(secrets, blueprint.sealedVariables)).map((name) => [name, name]),
  };
}

async function documentsOf(services: RangeServices, ownerId: string, rewritten = {}) {
  const files = await services.db
    .selectFrom('documents')
    .select(['name', 'description', 'access', 'fileId'])
    .where((row) => row.and({ ownerId, kind: 'file' }))
    .orderBy('createdAt')
    .execute();
  const { student, admin } = { ...(await readmesOf(services, services.db, ownerId)), ...rewritten };
  const readmes = Object.entries({ Readme: student, 'Admin Readme': admin }).filter(([, text]) => text);
  return [...readmes, ...files.map((file): Item => [file.name, file])];
}

export async function lostInUpdate(
  services: RangeServices,
  { range, systems }: { range: RangeRow; systems: FullSystem[] },
  { blueprint, captureId }: HeldTemplate,
  { overrides, readmes }: Personalised,
) {
  const described = await describeRange(services.db, range, describeSystems(systems));
  const staying = new Set(blueprint.systems.map(({ hostname }) => hostname));
  const before = {
    ...partsOf(services, described, staying),
    Documents: await documentsOf(services, range.id),
  };
  const after: Record<string, Item[]> = {
    ...partsOf(services, { ...blueprint, ...overrides }, staying),
    Documents: await documentsOf(services, captureId, readmes),
  };
  return Object.entries(before).flatMap(([What, items]) => {
    const stays = ([name, value]: Item) =>
      after[What]?.some((other) => other[0] === name && isDeepStrictEqual(plain(other[1]), plain(value)));
    const Names = [...new Set(items.filter((item) => !stays(item)).map(([name]) => name))];
    return Names.length > 0 ? { What, Names } : [];
  });
}
