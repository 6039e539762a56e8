import * as api from '../../../contract/exercises/events/teams.ts';
import { containing, pageOf } from '../../platform/database/paging.ts';
import type { Feature } from '../../platform/http/routes.ts';
import { withMembers } from '../model/roster.ts';
import { rangesOfTeams } from '../model/team-ranges.ts';
import { deleteTeam, findTeam, leave, move, renameTeam } from '../model/teams.ts';
import { changeAccess, changeEvent } from '../scoring/change.ts';
import { type ExerciseServices, handle, type Handler } from '../services.ts';
import { holdingsOf } from './departures.ts';
import { addParticipant, addTeam, importParticipants, suggestParticipants } from './enrol.ts';

const listTeams: Handler<typeof api.listTeams> = async ({ db }, { event, input }) => {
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
};

export const teams: Feature<ExerciseServices> = {
  routes: [
    handle(api.listTeams, listTeams),

    handle(api.addTeam, addTeam),

    handle(api.renameTeam, (services, { event, input }) =>
      changeEvent(services, event.id, async (tx) =>
        renameTeam(tx, await findTeam(tx, event.id, input.teamId), input.name),
      ),
    ),

    handle(api.getHoldings, ({ db }, { event, input }) => holdingsOf(db, event.id, input.teamId)),

    handle(api.deleteTeam, (services, { event, input }) =>
      changeAccess(services, event.id, async (tx) =>
        deleteTeam(tx, await findTeam(tx, event.id, input.teamId)),
      ),
    ),

    handle(api.addParticipant, addParticipant),
    handle(api.importParticipants, importParticipants),
    handle(api.suggestParticipants, suggestParticipants),

    handle(api.moveParticipant, (services, { event, input }) =>
      changeAccess(services, event.id, async (tx) =>
        move(tx, input.userId, await findTeam(tx, event.id, input.teamId)),
      ),
    ),

    handle(api.removeParticipant, (services, { event, input }) =>
      changeAccess(services, event.id, (tx) => leave(tx, event.id, input.userId)),
    ),
  ],
};
