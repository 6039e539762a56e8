// One round of one task: a look at every team, at moments that no team can foresee.
import { randomInt } from 'node:crypto';
import type { LimitFunction } from 'p-limit';
import type { Check } from '../../../contract/exercises/checks/entities.ts';
import type { Flag } from '../../../contract/exercises/flags/entities.ts';
import { pause } from '../model/timekeeper.ts';
import { type Competitor, isLocked } from '../scoring/competitor.ts';
import type { Contest } from '../scoring/contest.ts';
import { pausedAt, recordRounds } from '../scoring/record.ts';
import type { ExerciseServices } from '../services.ts';
import { type Finding, probeTask, voided } from './probe.ts';
import { announceChecks, takeFinding } from './results.ts';

export interface Round {
  eventId: string;
  flagId: string;
  check: Check;
  start: number;
  end: number;
}

export interface Prober {
  services: ExerciseServices;
  stopping: AbortSignal;
  /** Shared by all rounds. */
  slot: LimitFunction;
}

/** Rounds are numbered by the second of their start, so the numbers rise however the schedule is changed. */
const NUMBERED_FROM = Date.UTC(2020, 0);
const numberOf = (start: number) => Math.floor((start - NUMBERED_FROM) / 1000);

/** Delays in random order, one in each equal part of `span`: an even load that follows no pattern. */
export function spread(count: number, span: number) {
  const unit = () => randomInt(2 ** 32) / 2 ** 32;
  return Array.from({ length: count }, (_, part) => ({
    delay: ((part + unit()) / count) * span,
    place: unit(),
  }))
    .sort((a, b) => a.place - b.place)
    .map(({ delay }) => delay);
}

const teamsToCheck = (contest: Contest, flag: Flag) =>
  [...contest.teams.values()].filter((team) => !isLocked(team, flag) && !team.solves.has(flag.FlagId));

const resultOf = (team: Competitor, flagId: string, start: number, { outcome, reason }: Finding) => ({
  teamId: team.TeamId,
  flagId,
  round: numberOf(start),
  at: new Date(start),
  outcome,
  detail: reason,
});

async function taskOf({ contests }: ExerciseServices, { eventId, flagId }: Round) {
  const contest = await contests.get(eventId);
  const flag = contest?.flags.get(flagId);
  return contest && flag && { contest, flag, teams: teamsToCheck(contest, flag) };
}

/** All teams' points are stored together at the end. So a round that a stop cuts short counts for nobody. */
export async function runRound({ services, stopping, slot }: Prober, round: Round) {
  const task = await taskOf(services, round);
  if (!task) return;
  const { contest, flag, teams } = task;
  const { check, start, end } = round;
  const paused = pausedAt(contest, new Date(start));
  if (paused && flag.Kind !== 'rounds') return;

  // The last look begins early enough to take its whole time, unless that is most of the round.
  const left = end - services.now().getTime();
  const delays = spread(teams.length, Math.max(left / 2, left - check.Timeout * 1000 - 1000));
  const latest = Math.max(end, services.now().getTime() + check.Timeout * 1000);

  async function lookAt(team: Competitor, delay = 0) {
    await pause(delay, stopping);
    const { at, finding } = await slot(async () => {
      const began = services.now();
      const late = stopping.aborted || began.getTime() > latest;
      return {
        at: began,
        finding: late
          ? voided('The server was too busy')
          : await probeTask(services, team.TeamId, flag, check, stopping),
      };
    });
    if (!stopping.aborted) await takeFinding(services, { contest, team, flag, at }, finding);
    return finding;
  }

  const results = await Promise.all(
    teams.map(async (team, index) => {
      const finding = paused ? voided('The event was paused') : await lookAt(team, delays[index]);
      return resultOf(team, flag.FlagId, start, finding);
    }),
  );
  if (stopping.aborted || flag.Kind !== 'rounds') return;
  await recordRounds(services, round.eventId, results);
  for (const team of teams) announceChecks(services, contest, team);
}

/** Beyond this an outage is a break in the event, which scores for nobody. */
const MISSED_LIMIT = 120;

/** Stores the rounds after the one that began at `last`, up to this one, as lost through our fault. */
export async function voidMissed(services: ExerciseServices, round: Round, last: number) {
  const interval = round.check.Interval * 1000;
  const count = Math.min(MISSED_LIMIT, Math.floor((round.start - last) / interval) - 1);
  const task = count > 0 && (await taskOf(services, round));
  if (!task || task.flag.Kind !== 'rounds') return;
  const starts = Array.from({ length: count }, (_, back) => round.start - (back + 1) * interval);
  const results = starts.flatMap((start) =>
    task.teams.map((team) => resultOf(team, round.flagId, start, voided('The server was down'))),
  );
  await recordRounds(services, round.eventId, results);
}
