import { sql } from 'kysely';
import { ORIGINAL } from '../../../contract/ranges/snapshots/entities.ts';
import { ADMIN_BOX_FIXED } from '../../../contract/ranges/systems/settings.ts';
import { systemActionProblem } from '../../../contract/ranges/systems/states.ts';
import type { Actor } from '../../platform/access/policy.ts';
import { systemNotFound } from '../../platform/access/range-access.ts';
import { anyOf, type Tx } from '../../platform/database/database.ts';
import type { SystemRow } from '../../platform/database/tables/ranges.ts';
import { changeRange, type RangeChange, refuse, wantSystems } from '../model/intent.ts';
import type { FullSystem } from '../model/systems.ts';
import type { RangeServices } from '../services.ts';

/** `changeRange` for one system, which `apply` is given as it is under the lock. */
export function changeSystem(
  services: RangeServices,
  { actor, system: { id, rangeId } }: { actor: Actor; system: SystemRow },
  title: string,
  apply: (change: RangeChange, system: FullSystem) => Promise<void>,
) {
  return changeRange(services, { rangeId, userId: actor.userId, title }, (change) => {
    const system = change.systems.find((each) => each.id === id);
    if (!system) throw systemNotFound();
    return apply(change, system);
  });
}

/** For changes that reach the machine itself, which must not be in the middle of something else. */
export function assertChangeable(system: FullSystem) {
  refuse(system.adminBox ? ADMIN_BOX_FIXED : systemActionProblem('change', system.state));
}

/** Deletes systems, and frees their hostnames and addresses at once for those that take their place. */
export async function retireSystems(change: RangeChange, systems: { id: string }[]) {
  await wantSystems(change, systems, { deleted: true, power: 'off', state: 'deleting', hostname: sql`id` });
  await change.tx
    .deleteFrom('interfaces')
    .where('systemId', '=', anyOf(systems.map(({ id }) => id)))
    .execute();
}

/** Gives those of the systems that are terminated a new disk, as their launch left it. Flags are planted again. */
export async function renewTerminatedDisks(tx: Tx, systems: Pick<SystemRow, 'id' | 'state'>[]) {
  const ids = systems.filter(({ state }) => state === 'terminated').map(({ id }) => id);
  if (ids.length === 0) return;
  await tx
    .updateTable('systems')
    .set({
      diskGeneration: sql`disk_generation + 1`,
      savedDiskId: sql`coalesce((
        select capture_disks.saved_disk_id from snapshots
        join captures on captures.id = snapshots.capture_id and status = 'ready'
        join capture_disks on capture_disks.capture_id = captures.id and capture_disks.system_id = systems.id
        where snapshots.range_id = systems.range_id and snapshots.id = ${ORIGINAL}
      ), source_disk_id)`,
    })
    .where('id', '=', anyOf(ids))
    .execute();
}
