import { sql } from 'kysely';
import { ApiError } from '../../../contract/errors.ts';
import type { Actor } from '../../access/actor.ts';
import type { Db } from '../../platform/database/database.ts';
import { job } from '../../platform/jobs.ts';
import type { Services } from '../../platform/services.ts';
import { forgetAnyAccount } from '../aws/forget.ts';
import { deleteRange } from '../ranges/delete.ts';
import { neededElsewhere } from '../templates/uses.ts';
import { peopleChanged } from '../users/members.ts';
import { changeRoles } from '../users/roles.ts';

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
      await db.deleteFrom('organisations').where('id', '=', organisationId).execute();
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

export async function deleteAccount(services: Services, actor: Actor, withOrganisation: boolean) {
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

    await tx.deleteFrom('users').where('id', '=', actor.userId).execute();
    if (preview.LastMember) await jobs.enqueue(tx, deleteOrganisation, { organisationId, waitSeconds: 1 });
  });
  peopleChanged(services, organisationId, [actor.userId]);
  jobs.wake(deleteOrganisation);
}
