import * as api from '../../../contract/checks/endpoints.ts';
import { ApiError } from '../../../contract/errors.ts';
import { statusAt } from '../../../contract/events/states.ts';
import type { Flag } from '../../../contract/flags/entities.ts';
import { eventNotFound } from '../../access/event-access.ts';
import { type Call, type Feature, handle } from '../../platform/http/routes.ts';
import type { RateLimit } from '../../platform/rate-limits.ts';
import type { Services } from '../../platform/services.ts';
import { scheduleOf } from '../events/present.ts';
import { type Competitor, isLocked } from '../scoring/competitor.ts';
import { playingTeam } from '../scoring/judge.ts';
import { probe, probeTask } from './probe.ts';
import { checksOf, takeFinding } from './results.ts';
import { keepRounds } from './schedule.ts';

const TEAM_CHECKS: RateLimit = { what: 'checks from your team', count: 10, seconds: 60 };
const TRIALS: RateLimit = { what: 'checks', count: 60, seconds: 60 };
const SHOWN_OUTPUT = 16 * 1024;

const isOpen = (team: Competitor, flag: Flag) => !flag.Hidden && !isLocked(team, flag);
const checkNotFound = () => new ApiError('not_found', 'could not find check');

async function contestOf({ contests }: Services, eventId: string) {
  const contest = await contests.get(eventId);
  if (!contest) throw eventNotFound();
  return contest;
}

/** A check that is asked for has its own time limit, and needs no other end. */
const never = () => new AbortController().signal;

async function getOwnChecks({ db, now }: Services, { contest, team }: Call<typeof api.getOwnChecks>) {
  if (!team || statusAt(scheduleOf(contest.event), now().getTime()) === 'Upcoming') return { Checks: [] };
  const open = contest.flagList.Flags.filter((flag) => isOpen(team, flag));
  return { Checks: (await checksOf(db, [team.TeamId], open))(team.TeamId) };
}

async function runCheck(services: Services, { actor, contest, input }: Call<typeof api.runCheck>) {
  const at = services.now();
  const team = playingTeam(contest, actor.userId, at);
  const flag = contest.flags.get(input.flagId);
  if (!flag?.Check || !isOpen(team, flag)) throw checkNotFound();
  await services.limiter.spend(TEAM_CHECKS, team.TeamId);

  const finding = await probeTask(services, team.TeamId, flag, flag.Check, never());
  const Solved = await takeFinding(services, { contest, team, flag, at }, finding);
  return { Outcome: finding.outcome, Reason: finding.reason, Time: at.getTime(), Solved };
}

async function listTeamChecks(services: Services, { input }: Call<typeof api.listTeamChecks>) {
  const { eventId, search, page, pageSize } = input;
  const { teams, flagList } = await contestOf(services, eventId);
  const found = [...teams.values()]
    .filter(({ Name }) => Name.toLowerCase().includes(search.toLowerCase()))
    .sort((a, b) => a.Name.localeCompare(b.Name, 'en', { numeric: true }));
  const shown = found.slice((page - 1) * pageSize, page * pageSize);
  const checksFor = await checksOf(
    services.db,
    shown.map(({ TeamId }) => TeamId),
    flagList.Flags,
  );
  return {
    Teams: shown.map(({ TeamId, Name }) => ({ TeamId, Name, Checks: checksFor(TeamId) })),
    pagination: { page, pageSize, total: found.length, totalPages: Math.ceil(found.length / pageSize) },
  };
}

async function tryCheck(services: Services, { actor, input }: Call<typeof api.tryCheck>) {
  const { teams, flags } = await contestOf(services, input.eventId);
  const check = flags.get(input.flagId)?.Check;
  if (!check || !teams.has(input.teamId)) throw checkNotFound();
  await services.limiter.spend(TRIALS, actor.userId);

  const Time = services.now().getTime();
  const { outcome, reason, output = '' } = await probe(services, input.teamId, check, never());
  return { Outcome: outcome, Reason: reason, Time, Output: output.slice(0, SHOWN_OUTPUT).toWellFormed() };
}

export const checks: Feature = {
  background: keepRounds,
  routes: [
    handle(api.getOwnChecks, getOwnChecks),
    handle(api.runCheck, runCheck),
    handle(api.listTeamChecks, listTeamChecks),
    handle(api.tryCheck, tryCheck),
  ],
};
