import { ApiError } from '../../../contract/errors.ts';
import { NO_TEAM } from '../../../contract/exercises/events/states.ts';
import * as api from '../../../contract/exercises/team-ranges/endpoints.ts';
import {
  type TeamRange,
  teamRangeAction,
  teamRangeState,
} from '../../../contract/exercises/team-ranges/entities.ts';
import {
  teamActionProblem,
  whyNotSelfLaunch,
  whyNotSelfReset,
} from '../../../contract/exercises/team-ranges/states.ts';
import { ORIGINAL } from '../../../contract/ranges/snapshots/entities.ts';
import { accessSystem } from '../../platform/access/range-access.ts';
import type { Feature } from '../../platform/http/routes.ts';
import { refuse } from '../../ranges/model/intent.ts';
import { revertToSnapshot } from '../../ranges/snapshots/revert.ts';
import { scheduleOf } from '../model/events.ts';
import { teamNotFound } from '../model/teams.ts';
import { rangeOfTeam } from '../scoring/guards.ts';
import { type ExerciseServices, handle, type Handler } from '../services.ts';
import { actOnTeamRanges } from './actions.ts';
import { getEventHosts } from './hosting.ts';
import { launchTeam } from './launch.ts';
import { plantingsOf, presentPlanting } from './planting.ts';
import { getRangeDetails, progressOf } from './progress.ts';
import { workQueue } from './queue.ts';
import { getRehearsal, rehearse } from './rehearsal.ts';
import { presentSettings, tendTeamRanges, updateSettings } from './settings.ts';
import { moveToVersion, presentVersion } from './version.ts';

const launchOwn: Handler<typeof api.launchTeamRange> = (services, { actor, event, team, canEdit }) => {
  const participation = { ...scheduleOf(event), TeamId: team.id };
  if (!canEdit) refuse(whyNotSelfLaunch(participation, event.selfLaunch, actor.at.getTime()), 'forbidden');
  return launchTeam(services, team, actor.userId);
};

const NO_RESET_NOW = "The range cannot be reset now. Try again in a moment, or ask the event's manager.";

const resetOwn: Handler<typeof api.resetOwnRange> = async (services, { actor, event, team, input }) => {
  const { db } = services;
  const TeamId = team?.TeamId ?? NO_TEAM;
  refuse(whyNotSelfReset({ ...scheduleOf(event), TeamId }, event.selfReset, actor.at.getTime()), 'forbidden');
  const own = await rangeOfTeam(db, actor, TeamId);
  if (!own) throw new ApiError('wrong_state', 'The range is not launched');

  const rangeId = own.range.id;
  const system = input.InstanceId
    ? await accessSystem(db, rangeId, own.abilities, input.InstanceId)
    : undefined;
  await revertToSnapshot(services, {
    rangeId,
    userId: actor.userId,
    snapshotId: ORIGINAL,
    systemId: system?.id,
  }).catch((error: unknown) => {
    // The reason may name a system that the team has yet to find.
    const telling = !own.abilities.canView && error instanceof ApiError && error.code === 'wrong_state';
    throw telling ? new ApiError('wrong_state', NO_RESET_NOW) : error;
  });
};

const tally = <Key extends string>(
  keys: Key[],
  teams: TeamRange[],
  counts: (key: Key, team: TeamRange) => boolean,
) =>
  Object.fromEntries(keys.map((key) => [key, teams.filter((team) => counts(key, team)).length])) as Record<
    Key,
    number
  >;

const listTeamRanges: Handler<typeof api.listTeamRanges> = async ({ db }, { event, input }) => {
  const { page, pageSize, search, state } = input;
  const teams = await progressOf(db, event.id);
  const all = teams.map(({ shown }) => shown);
  const found = all.filter(
    ({ Name, State }) => Name.toLowerCase().includes(search.toLowerCase()) && State === (state ?? State),
  );
  return {
    Teams: found.slice((page - 1) * pageSize, page * pageSize),
    pagination: { page, pageSize, total: found.length, totalPages: Math.ceil(found.length / pageSize) },
    Counts: tally(teamRangeState.options, all, (key, { State }) => State === key),
    Applicable: tally(teamRangeAction.options, all, (action, team) => !teamActionProblem(action, team)),
    Settings: presentSettings(event),
    Version: await presentVersion(db, event, teams),
  };
};

const listPlantings: Handler<typeof api.listPlantings> = async ({ db }, { event, input }) => {
  const [team] = await progressOf(db, event.id, input.teamId);
  if (!team) throw teamNotFound();
  const rows = team.range ? await plantingsOf(db, [team.range.id]).select('output').execute() : [];
  return { Plantings: rows.map(presentPlanting) };
};

export const teamRanges: Feature<ExerciseServices> = {
  jobs: [workQueue, tendTeamRanges],
  routes: [
    handle(api.getRangeDetails, getRangeDetails),
    handle(api.launchTeamRange, launchOwn),
    handle(api.resetOwnRange, resetOwn),
    handle(api.listTeamRanges, listTeamRanges),
    handle(api.actOnTeamRanges, actOnTeamRanges),
    handle(api.updateTeamRangeSettings, updateSettings),
    handle(api.moveToVersion, moveToVersion),
    handle(api.getEventHosts, getEventHosts),
    handle(api.listPlantings, listPlantings),
    handle(api.rehearse, rehearse),
    handle(api.getRehearsal, getRehearsal),
  ],
};
