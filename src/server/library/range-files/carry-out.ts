// Stores the differences between a range and its file, inside one change of the range.
import { contains } from '../../../contract/ranges/network/addresses.ts';
import type { Provider } from '../../../engine/provider.ts';
import { newId } from '../../platform/ids.ts';
import type { Secrets } from '../../platform/secrets.ts';
import {
  insertPlannedSystems,
  insertScripts,
  insertSubnets,
  rangeColumnsOf,
} from '../../ranges/launch/blueprint.ts';
import {
  addSecondInterface,
  deleteApps,
  describeSystem,
  removeSecondInterfaces,
  rewriteScript,
  rewriteSubnets,
} from '../../ranges/launch/rewrite.ts';
import { describeApp, insertApps } from '../../ranges/model/apps.ts';
import { sizeOfType } from '../../ranges/model/catalog.ts';
import { type RangeChange, wantRange, wantSystems } from '../../ranges/model/intent.ts';
import { subnetsOf, systemsOf } from '../../ranges/model/systems.ts';
import { queueLaunchPlaybooks } from '../../ranges/playbooks/at-launch.ts';
import { assertChangeable, retireSystems } from '../../ranges/systems/change.ts';
import { credentialsOf } from './credentials.ts';
import type { Difference, Differences, Wanted } from './differences.ts';
import { sealedBaseOf } from './read.ts';
import type { BuiltSystem } from './resolve.ts';
import { addressesOf } from './standing.ts';

const SECOND = 1;

const removed = <Now>(all: Difference<Now, unknown>[]) =>
  all.flatMap(({ action, now }) => (now && action !== 'change' ? [now] : []));

const added = <Then>(all: Difference<unknown, Then>[]) =>
  all.flatMap(({ action, wanted }) => (wanted && action !== 'change' ? [wanted] : []));

const changed = <Now, Then>(all: Difference<Now, Then>[]) =>
  all.flatMap(({ action, now, wanted }) => (now && wanted && action === 'change' ? [{ now, wanted }] : []));

async function changeSubnets({ tx, range }: RangeChange, { subnets }: Differences) {
  await rewriteSubnets(tx, removed(subnets), changed(subnets));
  if (added(subnets).length > 0) await insertSubnets(tx, range.id, added(subnets));
  return subnetsOf(tx, range.id);
}

async function changeApps({ tx, range }: RangeChange, { apps }: Differences) {
  // An app's sessions were given for its old address, so one that changes is made anew.
  const [gone, fresh] = [apps.flatMap(({ now }) => now ?? []), apps.flatMap(({ wanted }) => wanted ?? [])];
  await deleteApps(tx, gone);
  await insertApps(tx, range.id, fresh.map(describeApp));
}

interface Work {
  secrets: Secrets;
  provider: Provider;
  userId: string;
  wanted: Wanted;
  differences: Differences;
  /** The systems that are added or rebuilt. */
  built: BuiltSystem[];
}

type KeptSystem = ReturnType<typeof keptSystems>[number];

const keptSystems = ({ systems }: Differences) =>
  changed(systems).map(({ now: { row }, wanted: { planned, type } }) => ({
    row,
    planned,
    type,
    rewired: addressesOf(row)[SECOND] !== planned.addresses[SECOND],
  }));

async function changeKeptSystem(
  change: RangeChange,
  { secrets, provider }: Work,
  { row, planned, type, rewired }: KeptSystem,
  subnets: { id: string; cidr: string }[],
) {
  const { tx } = change;
  const { name, attacker, hostname, disk: diskGb = row.diskGb, kernelAccess = row.kernelAccess } = planned;
  await describeSystem(tx, row, {
    name,
    attacker,
    credentials: credentialsOf(secrets, planned, row.credentials),
  });

  const address = planned.addresses[SECOND];
  const subnetId = subnets.find(({ cidr }) => address && contains(cidr, address))?.id;
  if (rewired && address && subnetId) await addSecondInterface(tx, row, { subnetId, address });

  const resized = type !== row.type || diskGb !== row.diskGb || kernelAccess !== row.kernelAccess;
  if (!resized && !rewired && hostname === row.hostname) return;
  assertChangeable(row);
  const state = resized ? 'modifytype' : 'modifynetwork';
  await wantSystems(change, [row], { ...sizeOfType(provider, type), diskGb, hostname, kernelAccess, state });
}

/** A rebuilt system has a new id, which the scripts that wait for it must learn. */
async function orderScripts({ tx, range }: RangeChange, { wanted }: Work) {
  const rows = (await systemsOf(tx, range.id)).filter(({ deleted }) => !deleted);
  const idOf = new Map(rows.map(({ hostname, id }) => [hostname, id]));
  for (const { hostname, script } of wanted.systems.map(({ planned }) => planned)) {
    if (!script) continue;
    const afterSystemIds = [...new Set(script.after)].flatMap((other) => idOf.get(other) ?? []);
    await rewriteScript(tx, idOf.get(hostname) ?? '', {
      afterSystemIds,
      repeatable: script.repeatable,
      source: script.source,
      setup: script.setup,
    });
  }
}

/** What goes, goes first: its hostname, address or block may be wanted by what comes. */
export async function carryOut(change: RangeChange, work: Work) {
  const { tx, range, operationId } = change;
  const { secrets, provider, userId, wanted, differences, built } = work;
  const leaving = change.systems.filter(({ deleted }) => deleted);
  await retireSystems(change, [...leaving, ...removed(differences.systems).map(({ row }) => row)]);
  const kept = keptSystems(differences);
  await removeSecondInterfaces(
    tx,
    kept.filter(({ rewired }) => rewired).map(({ row }) => row),
  );

  const subnets = await changeSubnets(change, differences);
  for (const system of kept) await changeKeptSystem(change, work, system, subnets);

  for (const { store } of built) await store?.(tx);
  const systems = built.map(({ system }) => ({ ...system, id: newId('i') }));
  if (systems.length > 0) {
    const origin = { rangeId: range.id, operationId, launchedBy: userId };
    await insertPlannedSystems(tx, secrets, { provider, origin, subnets }, systems);
    await insertScripts(tx, systems, [], 'pending');
    await queueLaunchPlaybooks(tx, secrets, systems);
  }
  await orderScripts(change, work);
  await changeApps(change, differences);

  const { name, description } = wanted;
  const columns = rangeColumnsOf({ ...sealedBaseOf(secrets, wanted), systems: [] });
  await wantRange(change, range.id, { ...columns, name, description });
}
