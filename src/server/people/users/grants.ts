import { sql } from 'kysely';
import type { RangeGrant } from '../../../contract/people/users/endpoints.ts';
import { type Actor, rangeAbilitiesOf } from '../../platform/access/policy.ts';
import { rangeNotFound, visibleRanges } from '../../platform/access/range-access.ts';
import { anyOf, type Db, type Tx } from '../../platform/database/database.ts';

/** Gives every one of these members each of these permissions, in place of what they had on that range. */
export async function grantRanges(tx: Tx, organisationId: string, userIds: string[], grants: RangeGrant[]) {
  const permissions = new Map(grants.map(({ vpcId, permission }) => [vpcId, permission]));
  if (permissions.size === 0) return;
  const rangeIds = [...permissions.keys()];
  const ranges = await tx
    .selectFrom('ranges')
    .select('id')
    .where('id', '=', anyOf(rangeIds))
    .where('organisationId', '=', organisationId)
    .forKeyShare()
    .execute();
  if (ranges.length < rangeIds.length) throw rangeNotFound();

  // Arrays, because a row of parameters for each pair would soon pass PostgreSQL's limit.
  await sql`
    insert into range_permissions (range_id, permission, user_id)
    select * from unnest(${rangeIds}::text[], ${[...permissions.values()]}::text[])
      cross join unnest(${[...new Set(userIds)]}::text[]) as user_id
    on conflict (range_id, user_id) do update set permission = excluded.permission
  `.execute(tx);
}

/** Not all that a manager sees: that could be every team's range of every event. */
export async function grantedRangeIds(db: Db, actor: Actor) {
  const ranges = await visibleRanges(db, actor)
    .where('rangePermissions.permission', 'is not', null)
    .clearSelect()
    .select('ranges.id')
    .execute();
  return ranges.map(({ id }) => id);
}

/** The people that a range's Launch Info can name to this actor. */
export async function launchersFor(db: Db, actor: Actor) {
  const launches = await visibleRanges(db, actor)
    .innerJoin('users', 'users.id', 'ranges.launchedBy')
    .clearSelect()
    .select(['users.id', 'users.email', 'ranges.organisationId', 'teamSim', 'permission'])
    .distinct()
    .execute();
  const named = launches.filter((launch) => rangeAbilitiesOf(actor, launch).canViewPermissions);
  return [...new Map(named.map(({ id, email }) => [id, { UserId: id, Email: email }])).values()];
}
