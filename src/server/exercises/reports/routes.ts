import { ApiError } from '../../../contract/errors.ts';
import * as api from '../../../contract/exercises/scoring/report.ts';
import { eventNotFound } from '../../platform/access/event-access.ts';
import type { Call, Feature } from '../../platform/http/routes.ts';
import { presentEvent } from '../model/events.ts';
import { presentSubmission, submissionsOf } from '../scoring/log.ts';
import { type ExerciseServices, handle, type Handler, handleRaw } from '../services.ts';
import { REPORT_CSV, submissionsCsv } from './csv.ts';
import { reportOf } from './report.ts';

const getReport: Handler<typeof api.getReport> = (services, { contest, event, team, canEdit, input }) => {
  if (canEdit) return reportOf(services, contest, true, input.teamId);
  if (!team || (input.teamId ?? team.TeamId) !== team.TeamId)
    throw new ApiError('forbidden', "Only managers can read another team's report");
  const refusal = api.whyNoReport(presentEvent(event), services.now().getTime());
  if (refusal) throw new ApiError('wrong_state', refusal);
  return reportOf(services, contest, false, team.TeamId);
};

async function tableOf(
  services: ExerciseServices,
  { eventId, teamId, table }: Call<typeof api.exportReport>['input'],
) {
  if (table === 'submissions') {
    const all = submissionsOf(services.db, eventId);
    const rows = await (teamId ? all.where('teams.id', '=', teamId) : all).execute();
    return submissionsCsv(rows.toReversed().map(presentSubmission));
  }
  const contest = await services.contests.get(eventId);
  if (!contest) throw eventNotFound();
  return REPORT_CSV[table](await reportOf(services, contest, true, teamId));
}

export const reports: Feature<ExerciseServices> = {
  routes: [
    handle(api.getReport, getReport),
    handleRaw(api.exportReport, async (services, { input }, reply) => {
      const csv = await tableOf(services, input);
      reply.header('content-disposition', `attachment; filename="${input.table}.csv"`);
      return reply.type('text/csv; charset=utf-8').send(csv);
    }),
  ],
};
