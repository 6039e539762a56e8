import * as api from '../../../contract/people/users/endpoints.ts';
import { type Actor, mayChangeAccount } from '../../platform/access/policy.ts';
import { anyOf, type Db } from '../../platform/database/database.ts';
import { pageOf } from '../../platform/database/paging.ts';
import { type Feature, handle } from '../../platform/http/routes.ts';
import { addUsers, searchPeople } from './directory.ts';
import { resetUserMfa, resetUserPassword, updateUser } from './edit.ts';
import { inviteUsers, reinviteUser } from './invite.ts';
import { membersOf, userNotFound } from './members.ts';

const summariesFor = (db: Db, actor: Actor, search?: string) =>
  membersOf(db, actor.organisationId, search).select([
    'isPending',
    'isOperator',
    'isCreator',
    'isMfaEnabled as mfa',
  ]);

type Row = Awaited<ReturnType<ReturnType<typeof summariesFor>['executeTakeFirstOrThrow']>>;

const present = (actor: Actor, { mfa, ...row }: Row, labCount: number) => ({
  ...row,
  isMFAEnabled: mfa,
  labCount,
  canChange: mayChangeAccount(actor, row),
});

const grantsOf = (db: Db, userIds: string[]) =>
  db
    .selectFrom('rangePermissions')
    .innerJoin('ranges', 'ranges.id', 'rangePermissions.rangeId')
    .where('userId', '=', anyOf(userIds))
    .where('deletion', 'is distinct from', 'forced');

export const users: Feature = {
  routes: [
    handle(api.listUsers, async ({ db }, { actor, input }) => {
      const matching = summariesFor(db, actor, input.search).$if(input.role !== undefined, (query) =>
        query.where('isManager', '=', input.role === 'manager'),
      );
      const { rows, pagination } = await pageOf(matching, input);
      // Counted for the page alone: as a subquery it would also run for every row that the offset skips.
      const userIds = rows.map(({ userId }) => userId);
      const counts = await grantsOf(db, userIds)
        .select((grant) => ['userId', grant.fn.countAll().as('count')])
        .groupBy('userId')
        .execute();
      const labCounts = new Map(counts.map(({ userId, count }) => [userId, Number(count)]));
      return { users: rows.map((row) => present(actor, row, labCounts.get(row.userId) ?? 0)), pagination };
    }),

    handle(api.getUser, async ({ db }, { actor, input }) => {
      const row = await summariesFor(db, actor)
        .where('users.id', '=', input.userId)
        .executeTakeFirstOrThrow(userNotFound);
      const ranges = await grantsOf(db, [row.userId])
        .select(['ranges.id as vpcId', 'name', 'permission'])
        .orderBy('name')
        .execute();
      return { ...present(actor, row, ranges.length), ranges };
    }),

    handle(api.searchUsers, async (services, { actor, input }) => ({
      users: await searchPeople(services, actor.organisationId, input.search),
    })),

    handle(api.addUsers, addUsers),
    handle(api.inviteUsers, inviteUsers),
    handle(api.reinviteUser, reinviteUser),
    handle(api.updateUser, updateUser),
    handle(api.resetUserPassword, resetUserPassword),
    handle(api.resetUserMfa, resetUserMfa),
  ],
};
