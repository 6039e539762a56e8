import { isDeepStrictEqual } from 'node:util';
import type { PlannedChange } from '../../../contract/library/range-files/endpoints.ts';
import { documentAccess } from '../../../contract/ranges/documents/entities.ts';
import type { VpnDns } from '../../platform/database/tables/range-parts.ts';
import { openValues, type Secrets } from '../../platform/secrets.ts';
import { wholeScript } from '../../ranges/model/parts.ts';
import { credentialsOf } from './credentials.ts';
import type { Filling, Fillings } from './fillings.ts';
import type { RangePlan } from './read.ts';
import type { SettledSystem } from './resolve.ts';
import { addressesOf, type Standing, type StandingSystem } from './standing.ts';

export type Wanted = Omit<RangePlan, 'systems'> & { systems: SettledSystem[] };

const LONGEST_SHOWN = 40;

function shown(value: unknown) {
  if (value === undefined || value === '') return 'none';
  if (typeof value === 'boolean' || typeof value === 'number') return String(value);
  if (Array.isArray(value) && value.every((item) => typeof item === 'string')) return shown(value.join(', '));
  return typeof value === 'string' && value.length <= LONGEST_SHOWN ? value : undefined;
}

/** A reason for each field, by its name in the file, whose two values differ. */
const reasonsIn = (fields: Record<string, [now: unknown, wanted: unknown]>) =>
  Object.entries(fields).flatMap(([field, [now, wanted]]) => {
    if (isDeepStrictEqual(now, wanted)) return [];
    const [from, to] = [shown(now), shown(wanted)];
    return from && to ? `${field}: ${from} → ${to}` : `${field} changed`;
  });

/** Pairs things by key. Where a key comes twice, they pair off in order. */
function pairUp<Now, Then>(
  now: Now[],
  wanted: Then[],
  keys: [(each: Now) => string, (each: Then) => string],
) {
  const left = new Map<string, Now[]>();
  for (const each of now) left.set(keys[0](each), [...(left.get(keys[0](each)) ?? []), each]);
  const pairs = wanted.map((each) => ({ wanted: each, now: left.get(keys[1](each))?.shift() }));
  return { pairs, gone: [...left.values()].flat() };
}

const filledVpn = ({ admin, attacker }: VpnDns) =>
  [admin, attacker].map((each) => [each?.domains ?? [], each?.dnsServers ?? []]);

const patternsIn = (...all: Fillings[]) =>
  new Set(all.flatMap((fillings) => Object.values(fillings).flat()).map(([, pattern]) => pattern));

function rangeReasons(secrets: Secrets, { range }: Standing, wanted: Wanted) {
  const { base, name, description } = wanted;
  const fillings: Fillings = openValues<Filling[]>(secrets, range.sealedFillings);
  return reasonsIn({
    name: [range.name, name],
    description: [range.description, description],
    attackerInterface: [range.attackerInterface, base.attackerInterface],
    domain: [range.domain, base.domain],
    dnsServers: [range.dnsServers, base.dnsServers],
    vpn: [filledVpn(range.vpnDns), filledVpn(base.vpnDns)],
    internet: [range.internet, base.internet ?? range.internet],
    autoOff: [range.autoOffHours, base.autoOffHours ?? range.autoOffHours],
    locked: [range.locked, base.locked],
    parameters: [openValues(secrets, range.sealedVariables), wanted.variables],
    "parameters' uses": [patternsIn(fillings), patternsIn(fillings, wanted.fillings)],
    "parameters' descriptions": [
      Object.entries(range.variableNotes)
        .filter(([, note]) => note)
        .toSorted(byKey),
      Object.entries(base.variableNotes)
        .filter(([, note]) => note)
        .toSorted(byKey),
    ],
  });
}

const byKey = ([a]: [string, string], [b]: [string, string]) => a.localeCompare(b);

const runsOf = (secrets: Secrets, playbooks: SettledSystem['playbooks']) =>
  playbooks.map(({ contentId, sealedVariables }) => [contentId, openValues(secrets, sealedVariables)]);

/** What only a new disk can make true. */
function reasonsToRebuild(
  secrets: Secrets,
  { row, image, script }: StandingSystem,
  { planned, playbooks }: SettledSystem,
) {
  const named = image.names.find((name) => name.toLowerCase() === planned.image.toLowerCase());
  return reasonsIn({
    image: [named ? planned.image : image.names[0], planned.image],
    address: [addressesOf(row)[0], planned.addresses[0]],
    disk: [row.diskGb, Math.min(row.diskGb, planned.disk ?? row.diskGb)],
    script: [
      script && { type: script.type, text: wholeScript(script) },
      planned.script && { type: planned.script.type, text: wholeScript(planned.script) },
    ],
    playbooks: [runsOf(secrets, row.playbooks), runsOf(secrets, playbooks)],
  });
}

function reasonsToChange(
  secrets: Secrets,
  { row, script }: StandingSystem,
  { planned, type }: SettledSystem,
) {
  return reasonsIn({
    hostname: [row.hostname, planned.hostname],
    name: [row.name, planned.name],
    type: [row.type, type],
    disk: [row.diskGb, planned.disk ?? row.diskGb],
    secondAddress: [addressesOf(row)[1], planned.addresses[1]],
    attacker: [row.attacker, planned.attacker],
    kernelAccess: [row.kernelAccess, planned.kernelAccess ?? row.kernelAccess],
    credentials: [row.credentials, credentialsOf(secrets, planned, row.credentials)],
    after: [script?.after.toSorted(), planned.script && [...new Set(planned.script.after)].toSorted()],
    // The same text may have moved between the set-up and the script.
    setup: [{ text: script?.setup ?? '' }, { text: planned.script?.setup ?? '' }],
    repeatable: [script?.repeatable, planned.script?.repeatable],
  });
}

type Action = PlannedChange['Action'];

export interface Difference<Now, Then> {
  action: Action;
  name: string;
  reasons: string[];
  now?: Now;
  wanted?: Then;
}

const NEW = ['It is in the file, and not in the range'];
const GONE = ['It is no longer in the file'];

function compare<Now, Then>(
  { pairs, gone }: { pairs: { now?: Now; wanted: Then }[]; gone: Now[] },
  names: [(each: Now) => string, (each: Then) => string],
  judge: (now: Now, wanted: Then) => [Action, string[]],
): Difference<Now, Then>[] {
  const kept = pairs.map(({ now, wanted }) => {
    const [action, reasons] = now === undefined ? ['add' as const, NEW] : judge(now, wanted);
    return { action, reasons, name: names[1](wanted), now, wanted };
  });
  const removed = gone.map((now) => ({ action: 'remove' as const, reasons: GONE, name: names[0](now), now }));
  return [...removed, ...kept.filter(({ reasons }) => reasons.length > 0)];
}

/** Judges things that are only ever changed in place. */
const changeOf =
  <Field extends string>(...fields: Field[]) =>
  (now: Record<Field, unknown>, then: Record<Field, unknown>): [Action, string[]] => [
    'change',
    reasonsIn(Object.fromEntries(fields.map((field) => [field, [now[field], then[field]]]))),
  ];

const nameOf = ({ name }: { name: string }) => name;
const cidrOf = ({ cidr }: { cidr: string }) => cidr;

/** Subnets are known by their CIDR, systems by their hostname, and apps by their name. */
export function differencesOf(secrets: Secrets, standing: Standing, wanted: Wanted) {
  const subnets = compare(
    pairUp(standing.subnets, wanted.base.subnets, [cidrOf, cidrOf]),
    [nameOf, nameOf],
    changeOf('name', 'description', 'inbound', 'outbound'),
  );

  const systems = compare(
    pairUp(standing.systems, wanted.systems, [
      ({ row }) => row.hostname.toLowerCase(),
      ({ planned }) => planned.hostname.toLowerCase(),
    ]),
    [({ row }) => row.hostname, ({ planned }) => planned.hostname],
    (now, then) => {
      const deep = reasonsToRebuild(secrets, now, then);
      return deep.length > 0 ? ['rebuild', deep] : ['change', reasonsToChange(secrets, now, then)];
    },
  );

  const apps = compare(
    pairUp(standing.apps, wanted.base.apps, [nameOf, nameOf]),
    [nameOf, nameOf],
    changeOf('url', 'description', 'attacker'),
  );

  // A readme that the file does not mention was written in the console, and stays.
  const readmes = documentAccess.options.flatMap((access): Difference<string, string>[] => {
    const [now, text] = [standing.readmes[access], wanted.readmes[access]];
    if (text === undefined || text === now) return [];
    const [action, reasons] =
      now === undefined ? (['add', NEW] as const) : (['change', ['text changed']] as const);
    return [{ action, reasons: [...reasons], name: access, now, wanted: text }];
  });

  return { range: rangeReasons(secrets, standing, wanted), subnets, systems, apps, readmes };
}

export type Differences = ReturnType<typeof differencesOf>;

const presented =
  (Kind: PlannedChange['Kind']) =>
  ({ action, name, reasons }: Difference<unknown, unknown>): PlannedChange => ({
    Action: action,
    Kind,
    Name: name,
    Reasons: reasons,
  });

const lossOf = ({ action, now }: Differences['systems'][number]) =>
  now && action !== 'change' && { Loses: 'its disk and its snapshots', InstanceId: now.row.id };

export const presentDifferences = (name: string, { range, ...parts }: Differences): PlannedChange[] => [
  ...(range.length > 0 ? [presented('range')({ action: 'change', name, reasons: range })] : []),
  ...parts.subnets.map(presented('subnet')),
  ...parts.systems.map((system) => ({ ...presented('system')(system), ...lossOf(system) })),
  ...parts.apps.map(presented('app')),
  ...parts.readmes.map(presented('readme')),
];
