import { type Expression, sql } from 'kysely';
import type { RangeAbilities, RangePermission } from '../../../contract/access.ts';
import { ApiError } from '../../../contract/errors.ts';
import { type Db, selectRow } from '../database/database.ts';
import type { Audience } from './changes.ts';
import { type Actor, manages, rangeAbilitiesOf, seesSystem } from './policy.ts';

export const rangeNotFound = () => new ApiError('range_not_found', 'could not find vpc');
export const systemNotFound = () => new ApiError('system_not_found', 'could not find system');

/** What was granted, and else Limited on the range of each team that the actor is on, once its event has begun. */
const permissionsOf = ({ userId, at }: { userId: string | Expression<unknown>; at: Date }) => sql<{
  rangeId: string;
  permission: RangePermission;
}>`(
  select range_id, permission from range_permissions where user_id = ${userId}
  union all
  select ranges.id, 'limited' from team_members
  join events on events.id = team_members.event_id
  join ranges on ranges.team_id = team_members.team_id
  where user_id = ${userId} and starts_at <= ${at}
    and not exists (select from range_permissions where range_id = ranges.id and user_id = ${userId})
)`;

/** The same for one range, and for each user of a query. */
export const permissionOn = (rangeId: string, userId: Expression<unknown>, at: Date) =>
  sql<RangePermission | null>`(
    select permission from ${permissionsOf({ userId, at })} as held where range_id = ${rangeId}
  )`;

const PLANTING_FLAGS = sql<boolean>`ranges.team_id is not null and exists (
  select from planting_states where range_id = ranges.id and status = 'planting'
)`.as('plantingFlags');

/** The ranges that an actor may open, each with the permission that they were granted on it. */
export const visibleRanges = (db: Db, actor: Actor) =>
  db
    .selectFrom('ranges')
    .leftJoin(permissionsOf(actor).as('rangePermissions'), 'rangePermissions.rangeId', 'ranges.id')
    .selectAll('ranges')
    .select(['rangePermissions.permission', PLANTING_FLAGS])
    .where('ranges.organisationId', '=', actor.organisationId)
    .where('ranges.deletion', 'is distinct from', 'forced')
    .$if(!manages(actor), (query) => query.where('rangePermissions.permission', 'is not', null));

/** A range that the actor may not open is not found, so that its id tells nothing. */
export async function accessRange(db: Db, actor: Actor, rangeId: string, ability: keyof RangeAbilities) {
  const range = await visibleRanges(db, actor)
    .where('ranges.id', '=', rangeId)
    .executeTakeFirstOrThrow(rangeNotFound);
  const abilities = rangeAbilitiesOf(actor, range);
  if (!abilities[ability])
    throw new ApiError('forbidden', 'Your permission on this range does not allow that');
  return { range, abilities };
}

export async function accessSystem(db: Db, rangeId: string, abilities: RangeAbilities, systemId: string) {
  const system = await selectRow(db, 'systems', systemId).where('rangeId', '=', rangeId).executeTakeFirst();
  if (!system || !seesSystem(abilities, system)) throw systemNotFound();
  return system;
}

export async function audienceOfRange(db: Db, rangeId: string): Promise<Audience> {
  const rows = await db
    .selectFrom('ranges')
    .leftJoin('rangePermissions', 'rangePermissions.rangeId', 'ranges.id')
    .leftJoin('teamMembers', 'teamMembers.teamId', 'ranges.teamId')
    .select(['organisationId', 'rangePermissions.userId', 'teamMembers.userId as memberId'])
    .where('ranges.id', '=', rangeId)
    .execute();
  const granted = new Set(rows.flatMap((row) => [row.userId, row.memberId]));
  return (actor) =>
    actor.organisationId === rows[0]?.organisationId && (manages(actor) || granted.has(actor.userId));
}
