import * as api from '../../../contract/people/users/permissions.ts';
import type { Db } from '../../platform/database/database.ts';
import { pageOf } from '../../platform/database/paging.ts';
import { type Feature, handle } from '../../platform/http/routes.ts';
import { hasParentPlatform } from '../auth/parent-platform.ts';
import { enrolChosen, lookUpChosen, SEARCH_RESULTS, searchPeople } from './directory.ts';
import { grantRanges } from './grants.ts';
import { membersOf, peopleChanged, userNotFound } from './members.ts';

const membersWithPermission = (db: Db, range: { id: string; organisationId: string }, search: string) =>
  membersOf(db, range.organisationId, search).leftJoin('rangePermissions', (join) =>
    join.onRef('rangePermissions.userId', '=', 'users.id').on('rangeId', '=', range.id),
  );

export const permissions: Feature = {
  routes: [
    handle(api.listPermissions, async ({ db }, { range, input }) => {
      const admitted = membersWithPermission(db, range, input.search)
        .select('permission')
        .where((user) => user.or([user('isManager', '=', true), user('permission', 'is not', null)]))
        .$if(input.role !== undefined, (query) => query.where('isManager', '=', input.role === 'manager'));
      const { rows, pagination } = await pageOf(admitted, input);
      const users = rows.map((row) => ({ ...row, permission: (!row.isManager && row.permission) || 'edit' }));
      return { users, pagination };
    }),

    handle(api.searchCandidates, async (services, { range, input }) => {
      if (hasParentPlatform(services.config))
        return { users: await searchPeople(services, range.organisationId, input.search) };
      const outside = membersWithPermission(services.db, range, input.search)
        .where('isManager', '=', false)
        .where('permission', 'is', null);
      return { users: await outside.limit(SEARCH_RESULTS).execute() };
    }),

    handle(api.addPermissions, async (services, { range, input }) => {
      const chosen = await lookUpChosen(services, input.userIds);
      const userIds = await services.db.transaction().execute(async (tx) => {
        const members = await enrolChosen(tx, range.organisationId, chosen);
        await grantRanges(tx, range.organisationId, members, [
          { vpcId: range.id, permission: input.permission },
        ]);
        return members;
      });
      peopleChanged(services, range.organisationId, userIds);
    }),

    handle(api.updatePermission, async (services, { range, input: { userId, permission } }) => {
      const { numUpdatedRows } = await services.db
        .updateTable('rangePermissions')
        .set({ permission })
        .where('rangeId', '=', range.id)
        .where('userId', '=', userId)
        .executeTakeFirstOrThrow();
      if (!numUpdatedRows) throw userNotFound();
      peopleChanged(services, range.organisationId, [userId]);
    }),

    handle(api.removePermission, async (services, { range, input: { userId } }) => {
      const { numDeletedRows } = await services.db
        .deleteFrom('rangePermissions')
        .where('rangeId', '=', range.id)
        .where('userId', '=', userId)
        .executeTakeFirstOrThrow();
      if (numDeletedRows) peopleChanged(services, range.organisationId, [userId]);
    }),
  ],
};
