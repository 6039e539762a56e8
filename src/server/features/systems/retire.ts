import { sql } from 'kysely';
import { anyOf } from '../../platform/database/columns.ts';
import { type RangeChange, wantSystems } from '../ranges/intent.ts';

/** Deletes systems, and frees their hostnames and addresses at once for those that take their place. */
export async function retireSystems(change: RangeChange, systems: { id: string }[]) {
  await wantSystems(change, systems, { deleted: true, power: 'off', state: 'deleting', hostname: sql`id` });
  await change.tx
    .deleteFrom('interfaces')
    .where('systemId', '=', anyOf(systems.map(({ id }) => id)))
    .execute();
}
