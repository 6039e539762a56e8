import pLimit from 'p-limit';
import { ApiError } from '../../../contract/errors.ts';
import * as api from '../../../contract/exercises/checks/endpoints.ts';
import type { Check } from '../../../contract/exercises/checks/entities.ts';
import { statusAt } from '../../../contract/exercises/events/states.ts';
import type { Flag } from '../../../contract/exercises/flags/entities.ts';
import { shortened } from '../../../contract/text.ts';
import { eventNotFound } from '../../platform/access/event-access.ts';
import type { Db } from '../../platform/database/database.ts';
import type { Feature } from '../../platform/http/routes.ts';
import type { RateLimit } from '../../platform/rate-limits.ts';
import { scheduleOf } from '../model/events.ts';
import { keepTime } from '../model/timekeeper.ts';
import { type Competitor, isLocked } from '../scoring/competitor.ts';
import { playingTeam } from '../scoring/judge.ts';
import { type ExerciseServices, handle, type Handler } from '../services.ts';
import { probe, probeTask } from './probe.ts';
import { checksOf, takeFinding } from './results.ts';
import { runRound, voidMissed } from './round.ts';

/** 300 checks a minute that all run into a 10-second limit take 50 of these. */
const PROBES_AT_ONCE = 128;

async function scheduledChecks({ db, secrets, now }: ExerciseServices) {
  const rows = await db
    .selectFrom('flags')
    .innerJoin('events', 'events.id', 'flags.listId')
    .select(['flags.id as flagId', 'events.id as eventId', 'startsAt', 'endsAt', 'sealedCheck'])
    .where('sealedCheck', 'is not', null)
    .where('hidden', '=', false)
    .where('endsAt', '>', now())
    .$narrowType<{ sealedCheck: string }>()
    .execute();
  return rows
    .map(({ sealedCheck, ...row }) => ({ ...row, check: JSON.parse(secrets.open(sealedCheck)) as Check }))
    .filter(({ check }) => check.Interval > 0);
}

async function lastStoredRound(db: Db, flagId: string) {
  const row = await db
    .selectFrom('roundResults')
    .select((rounds) => rounds.fn.max('checkedAt').as('start'))
    .where('flagId', '=', flagId)
    .executeTakeFirst();
  return row?.start?.getTime();
}

/** A task's rounds follow each other from the event's start, whenever it was added. */
function keepRounds(services: ExerciseServices, stopping: AbortSignal) {
  const prober = { services, stopping, slot: pLimit(PROBES_AT_ONCE) };
  /** When each task's last round began, and how long it was. Nothing until the first step. */
  let begun: Map<string, { start: number; interval: number }> | undefined;

  return keepTime(services, stopping, async ({ detach }) => {
    const scheduled = await scheduledChecks(services);
    const stored = new Map<string, number | undefined>();
    for (const { flagId } of scheduled)
      if (!begun?.has(flagId)) stored.set(flagId, await lastStoredRound(services.db, flagId));

    const [before, now] = [begun, services.now().getTime()];
    begun = new Map();
    let next = Infinity;
    for (const { startsAt, endsAt, ...task } of scheduled) {
      const [opening, interval] = [startsAt.getTime(), task.check.Interval * 1000];
      const start = opening + Math.floor((now - opening) / interval) * interval;
      next = Math.min(next, Math.max(opening, start + interval));
      if (now < opening || start >= endsAt.getTime()) continue;

      const known = before?.get(task.flagId);
      const last = known?.start ?? stored.get(task.flagId) ?? -Infinity;
      begun.set(task.flagId, { start: Math.max(start, last), interval });
      if (start <= last) continue;

      const round = { ...task, start, end: Math.min(start + interval, endsAt.getTime()) };
      // A gap is an outage unless the task was hidden or its rounds had another length.
      if (last >= opening && (!before || known?.interval === interval))
        detach(voidMissed(services, round, last));
      detach(runRound(prober, round));
    }
    return next;
  });
}

const TEAM_CHECKS: RateLimit = { what: 'checks from your team', count: 10, seconds: 60 };
const TRIALS: RateLimit = { what: 'checks', count: 60, seconds: 60 };
const SHOWN_OUTPUT = 16 * 1024;

const isOpen = (team: Competitor, flag: Flag) => !flag.Hidden && !isLocked(team, flag);
const checkNotFound = () => new ApiError('not_found', 'could not find check');

async function contestOf({ contests }: ExerciseServices, eventId: string) {
  const contest = await contests.get(eventId);
  if (!contest) throw eventNotFound();
  return contest;
}

/** A check that is asked for has its own time limit, and needs no other end. */
const never = () => new AbortController().signal;

const getOwnChecks: Handler<typeof api.getOwnChecks> = async ({ db, now }, { contest, team }) => {
  if (!team || statusAt(scheduleOf(contest.event), now().getTime()) === 'Upcoming') return { Checks: [] };
  const open = contest.flagList.Flags.filter((flag) => isOpen(team, flag));
  return { Checks: (await checksOf(db, [team.TeamId], open))(team.TeamId) };
};

const runCheck: Handler<typeof api.runCheck> = async (services, { actor, contest, input }) => {
  const at = services.now();
  const team = playingTeam(contest, actor.userId, at);
  const flag = contest.flags.get(input.flagId);
  if (!flag?.Check || !isOpen(team, flag)) throw checkNotFound();
  await services.limiter.spend(TEAM_CHECKS, team.TeamId);

  const finding = await probeTask(services, team.TeamId, flag, flag.Check, never());
  const Solved = await takeFinding(services, { contest, team, flag, at }, finding);
  return { Outcome: finding.outcome, Reason: finding.reason, Time: at.getTime(), Solved };
};

const listTeamChecks: Handler<typeof api.listTeamChecks> = async (services, { input }) => {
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
};

const tryCheck: Handler<typeof api.tryCheck> = async (services, { actor, input }) => {
  const { teams, flags } = await contestOf(services, input.eventId);
  const check = flags.get(input.flagId)?.Check;
  if (!check || !teams.has(input.teamId)) throw checkNotFound();
  await services.limiter.spend(TRIALS, actor.userId);

  const Time = services.now().getTime();
  const { outcome, reason, output = '' } = await probe(services, input.teamId, check, never());
  return { Outcome: outcome, Reason: reason, Time, Output: shortened(output, SHOWN_OUTPUT) };
};

export const checks: Feature<ExerciseServices> = {
  background: keepRounds,
  routes: [
    handle(api.getOwnChecks, getOwnChecks),
    handle(api.runCheck, runCheck),
    handle(api.listTeamChecks, listTeamChecks),
    handle(api.tryCheck, tryCheck),
  ],
};
