import { ApiError } from '../../../contract/errors.ts';
import type { actOnTeamRanges as endpoint } from '../../../contract/exercises/team-ranges/endpoints.ts';
import type { TeamRangeAction } from '../../../contract/exercises/team-ranges/entities.ts';
import { teamActionProblem } from '../../../contract/exercises/team-ranges/states.ts';
import { ORIGINAL } from '../../../contract/ranges/snapshots/entities.ts';
import type { RangeRow } from '../../platform/database/tables/ranges.ts';
import type { Call } from '../../platform/http/routes.ts';
import { deleteRange } from '../../ranges/lifecycle/delete.ts';
import { setPower } from '../../ranges/lifecycle/power.ts';
import { refuse } from '../../ranges/model/intent.ts';
import { revertToSnapshot } from '../../ranges/snapshots/revert.ts';
import { teamNotFound } from '../model/teams.ts';
import type { ExerciseServices } from '../services.ts';
import { assertCanLaunchTeams } from './hosting.ts';
import { launchTeam, plantFailedFlags, templateToLaunch } from './launch.ts';
import { type Progress, progressOf } from './progress.ts';
import { cancelLaunches, queueLaunches } from './queue.ts';

type Act = (services: ExerciseServices, range: RangeRow, userId: string) => Promise<unknown>;

const onRange: Record<Exclude<TeamRangeAction, 'launch'>, Act> = {
  stop: (services, range, userId) => setPower(services, { range, userId }, 'off'),
  reset: (services, { id }, userId) =>
    revertToSnapshot(services, { rangeId: id, userId, snapshotId: ORIGINAL }),
  plant: (services, { id }, userId) => plantFailedFlags(services, id, userId),
  delete: (services, { id }, userId) => deleteRange(services, { rangeId: id, userId }),
};

type ActionCall = Call<typeof endpoint>;

const idsOf = (teams: Progress[]) => teams.map(({ team }) => team.id);

async function choose(services: ExerciseServices, { event, input: { action, teamId } }: ActionCall) {
  const teams = await progressOf(services.db, event.id, teamId);
  if (teamId) {
    if (!teams[0]) throw teamNotFound();
    refuse(teamActionProblem(action, teams[0].shown));
  }
  const chosen = teams.filter(({ shown }) => !teamActionProblem(action, shown));
  const queued = chosen.filter(({ shown }) => shown.State === 'Queued');
  if (queued.length === 0) return chosen;

  // The queue may have launched some of them meanwhile.
  await cancelLaunches(services, event.id, idsOf(queued));
  const ids = new Set(idsOf(chosen));
  return (await progressOf(services.db, event.id, teamId)).filter(({ team }) => ids.has(team.id));
}

async function launch(services: ExerciseServices, { actor, event, input }: ActionCall, chosen: Progress[]) {
  if (input.teamId) return launchTeam(services, { eventId: event.id, id: input.teamId }, actor.userId);
  if (chosen.length > 0 && chosen.every(({ range }) => !range)) templateToLaunch(event, services.now());
  await assertCanLaunchTeams(services, event, chosen.filter(({ range }) => !range).length);
  return queueLaunches(services, event.id, idsOf(chosen));
}

/** One team's refusal is the call's. Among all teams it is reported, and the others go on. */
export async function actOnTeamRanges(services: ExerciseServices, call: ActionCall) {
  const { action, teamId } = call.input;
  const chosen = await choose(services, call);
  if (action === 'launch') {
    await launch(services, call, chosen);
    return { Started: chosen.length, Refused: [] };
  }

  const Refused = [];
  for (const { team, range } of chosen) {
    try {
      if (range) await onRange[action](services, range, call.actor.userId);
    } catch (error) {
      if (teamId || !(error instanceof ApiError)) throw error;
      Refused.push({ TeamId: team.id, Name: team.name, Reason: error.message });
    }
  }
  return { Started: chosen.length - Refused.length, Refused };
}
