import { sql } from 'kysely';
import { ApiError } from '../../../contract/errors.ts';
import { type Actor, mayChangeAccount } from '../../platform/access/policy.ts';
import { anyOf, type Db, type Tx } from '../../platform/database/database.ts';
import { containing } from '../../platform/database/paging.ts';
import type { PlatformServices } from '../../platform/services.ts';

export const userNotFound = () => new ApiError('not_found', 'could not find user');

/** An organisation's members by name, narrowed to those with the search in their name or address. */
export const membersOf = (db: Db, organisationId: string, search = '') =>
  db
    .selectFrom('users')
    .innerJoin('memberships', 'memberships.userId', 'users.id')
    .select(['users.id as userId', 'users.name', 'users.email', 'isManager'])
    .where('memberships.organisationId', '=', organisationId)
    .$if(search !== '', (query) =>
      query.where((user) =>
        user.or([
          user('users.name', 'ilike', containing(search)),
          user('email', 'ilike', containing(search)),
        ]),
      ),
    )
    .orderBy(sql`lower(users.name)`)
    .orderBy('users.id');

/** The members with these ids, all or none. Their rows are locked, so that they stay as they were read. */
export async function lockMembers(tx: Tx, organisationId: string, userIds: string[]) {
  const members = await membersOf(tx, organisationId)
    .select(['isOperator', 'isPending', 'isEmailUnproven'])
    .where('users.id', '=', anyOf(userIds))
    .forNoKeyUpdate()
    .execute();
  if (members.length < new Set(userIds).size) throw userNotFound();
  return members;
}

/** As {@link lockMembers}, for resetting, editing or removing them. */
export async function lockChangeable(tx: Tx, actor: Actor, userIds: string[]) {
  const members = await lockMembers(tx, actor.organisationId, userIds);
  if (members.every((member) => mayChangeAccount(actor, member))) return members;
  throw new ApiError('forbidden', "Only an operator can change an operator's account");
}

export async function lockOneChangeable(tx: Tx, actor: Actor, userId: string) {
  const [member] = await lockChangeable(tx, actor, [userId]);
  if (!member) throw userNotFound();
  return member;
}

/** Call after a commit that changed what these users may do: their consoles follow, and lists of people too. */
export function peopleChanged(
  { authenticator, changes }: PlatformServices,
  organisationId: string,
  userIds: string[] = [],
) {
  if (userIds.length > 0) authenticator.accessChanged(userIds);
  const affected = new Set(userIds);
  for (const topic of ['user', 'range']) changes.publish({ topic }, (actor) => affected.has(actor.userId));
  changes.publish({ topic: 'people' }, (actor) => actor.organisationId === organisationId);
}
