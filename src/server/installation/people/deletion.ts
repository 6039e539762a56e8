import { sql } from 'kysely';
import { ApiError } from '../../../contract/errors.ts';
import type { removeUsers as removeUsersEndpoint } from '../../../contract/people/users/endpoints.ts';
import { type ExerciseServices, type Handler, job } from '../../exercises/services.ts';
import { placesOf, vacate } from '../../exercises/teams/departures.ts';
import { neededElsewhere } from '../../library/templates/uses.ts';
import { deleteAccounts } from '../../people/auth/accounts.ts';
import { removeOrganisation } from '../../people/auth/organisations.ts';
import { lockChangeable, peopleChanged } from '../../people/users/members.ts';
import { assertManagerRemains, assertOperatorRemains, changeRoles } from '../../people/users/roles.ts';
import type { Actor } from '../../platform/access/policy.ts';
import type { Db } from '../../platform/database/database.ts';
import { deleteRange } from '../../ranges/lifecycle/delete.ts';
import { forgetAnyAccount } from '../aws/forget.ts';

const rangesOf = (db: Db, organisationId: string) =>
  db
    .selectFrom('ranges')
    .select(['id', 'deletion', 'failure'])
    .where('organisationId', '=', organisationId)
    .execute();

/** What deleting the actor's account would do, or why it cannot be done. */
export async function previewDeletion(db: Db, actor: Actor, now: Date) {
  if (actor.product !== 'community')
    return { Refusal: 'Only a community account can delete itself', LastMember: false, Ranges: 0 };

  const others = await db
    .selectFrom('memberships')
    .select(sql<boolean | null>`bool_or(is_manager)`.as('includeManager'))
    .where('organisationId', '=', actor.organisationId)
    .where('userId', '!=', actor.userId)
    .executeTakeFirstOrThrow();
  const LastMember = others.includeManager === null;
  const loss = { LastMember, Ranges: LastMember ? (await rangesOf(db, actor.organisationId)).length : 0 };

  if (actor.isOperator)
    return { ...loss, Refusal: 'Another operator must take your operator role away first' };
  if (actor.isManager && others.includeManager === false)
    return { ...loss, Refusal: 'You are the last manager. Make someone else a manager first' };
  const needed = LastMember && (await neededElsewhere(db, actor.organisationId, now));
  return needed ? { ...loss, Refusal: needed } : loss;
}

const LONGEST_WAIT_SECONDS = 3600;

/** Ranges take time to go, and their host may be away, so this comes back, ever less often, until they have. */
export const deleteOrganisation = job<{ organisationId: string; waitSeconds: number }>(
  'delete-organisation',
  async (services, { organisationId, waitSeconds }): Promise<void> => {
    const { db, jobs } = services;
    const ranges = await rangesOf(db, organisationId);
    if (ranges.length === 0) {
      await forgetAnyAccount(services, organisationId);
      await removeOrganisation(db, organisationId);
      return;
    }
    for (const range of ranges)
      if (!range.deletion || range.failure) await deleteRange(services, { rangeId: range.id, userId: null });
    const again = { organisationId, waitSeconds: Math.min(waitSeconds * 2, LONGEST_WAIT_SECONDS) };
    // The queue runs on the database's clock.
    await jobs.enqueue(db, deleteOrganisation, again, {
      startAfter: new Date(Date.now() + waitSeconds * 1000),
    });
  },
);

export async function deleteAccount(services: ExerciseServices, actor: Actor, withOrganisation: boolean) {
  const { db, jobs } = services;
  const { organisationId } = actor;
  await changeRoles(db, async (tx) => {
    const preview = await previewDeletion(tx, actor, services.now());
    if ('Refusal' in preview) throw new ApiError('wrong_state', preview.Refusal);
    if (preview.LastMember && !withOrganisation)
      throw new ApiError(
        'conflict',
        'You are the last member: your organisation and its ranges would be deleted too',
      );

    await deleteAccounts(tx, [actor.userId]);
    if (preview.LastMember) await jobs.enqueue(tx, deleteOrganisation, { organisationId, waitSeconds: 1 });
  });
  peopleChanged(services, organisationId, [actor.userId]);
  jobs.wake(deleteOrganisation);
}

export const removeUsers: Handler<typeof removeUsersEndpoint> = async (services, { actor, input }) => {
  const places = await changeRoles(services.db, async (tx) => {
    const members = await lockChangeable(tx, actor, input.userIds);
    const held = await placesOf(tx, input.userIds);
    await deleteAccounts(tx, input.userIds);
    if (members.some(({ isManager }) => isManager)) await assertManagerRemains(tx, actor.organisationId);
    if (members.some(({ isOperator }) => isOperator)) await assertOperatorRemains(tx);
    return held;
  });
  peopleChanged(services, actor.organisationId, input.userIds);
  await vacate(services, places);
};
