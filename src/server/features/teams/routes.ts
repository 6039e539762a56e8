import * as api from '../../../contract/events/teams.ts';
import { containing, pageOf } from '../../platform/database/paging.ts';
import { type Call, type Feature, handle } from '../../platform/http/routes.ts';
import type { Services } from '../../platform/services.ts';
import { changeAccess, changeEvent } from '../events/change.ts';
import { rangesOfTeams } from '../team-ranges/progress.ts';
import { addParticipant, addTeam, importParticipants, suggestParticipants } from './enrol.ts';
import { holdingsOf } from './holdings.ts';
import { deleteTeam, findTeam, leave, move, renameTeam } from './membership.ts';
import { withMembers } from './roster.ts';

async function listTeams({ db }: Services, { event, input }: Call<typeof api.listTeams>) {
  const pattern = containing(input.search);
  const withMatchingMember = db
    .selectFrom('teamMembers')
    .innerJoin('users', 'users.id', 'teamMembers.userId')
    .select('teamId')
    .where('eventId', '=', event.id)
    .where((user) => user.or([user('email', 'ilike', pattern), user('name', 'ilike', pattern)]));
  const matching = db
    .selectFrom('teams')
    .selectAll()
    .where('eventId', '=', event.id)
    .where((team) => team.or([team('name', 'ilike', pattern), team('id', 'in', withMatchingMember)]))
    .orderBy('nameKey');
  const { rows, pagination } = await pageOf(matching, input);
  const ranges = await rangesOfTeams(db, rows).execute();
  const rangeIds = new Map(ranges.map(({ teamId, id }) => [teamId, id]));
  const found = (await withMembers(db, rows)).map((team) => ({ ...team, VpcId: rangeIds.get(team.TeamId) }));
  return { teams: found, pagination };
}

export const teams: Feature = {
  routes: [
    handle(api.listTeams, listTeams),

    handle(api.addTeam, addTeam),

    handle(api.renameTeam, async (services, { event, input }) => {
      await changeEvent(services, event.id, async (tx) =>
        renameTeam(tx, await findTeam(tx, event.id, input.teamId), input.name),
      );
      return {};
    }),

    handle(api.getHoldings, ({ db }, { event, input }) => holdingsOf(db, event.id, input.teamId)),

    handle(api.deleteTeam, async (services, { event, input }) => {
      await changeAccess(services, event.id, async (tx) =>
        deleteTeam(tx, await findTeam(tx, event.id, input.teamId)),
      );
      return {};
    }),

    handle(api.addParticipant, addParticipant),
    handle(api.importParticipants, importParticipants),
    handle(api.suggestParticipants, suggestParticipants),

    handle(api.moveParticipant, async (services, { event, input }) => {
      await changeAccess(services, event.id, async (tx) =>
        move(tx, input.userId, await findTeam(tx, event.id, input.teamId)),
      );
      return {};
    }),

    handle(api.removeParticipant, async (services, { event, input }) => {
      await changeAccess(services, event.id, (tx) => leave(tx, event.id, input.userId));
      return {};
    }),
  ],
};
