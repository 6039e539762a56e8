import type { RE2JS } from 're2js';
import { ApiError } from '../../../contract/errors.ts';
import { NO_TEAM, whyNotScore } from '../../../contract/exercises/events/states.ts';
import type { Flag } from '../../../contract/exercises/flags/entities.ts';
import type { RateLimit, RateLimiter } from '../../platform/rate-limits.ts';
import { controlOf, scheduleOf } from '../model/events.ts';
import { compilePattern } from '../model/patterns.ts';
import { achievedAt, append, type Competitor } from './competitor.ts';
import type { Contest } from './contest.ts';

/** One of a flag's answers, as its author wrote it. */
export interface Match {
  flag: Flag;
  answer: string;
}

/** Finds the answers that a text matches. Only patterns are tried one by one. */
export function createAnswerKey(flags: readonly Flag[]) {
  const exact = new Map<string, Match[]>();
  const folded = new Map<string, Match[]>();
  const patterns: (Match & { pattern: RE2JS })[] = [];

  for (const flag of flags.filter(({ Kind, Dynamic, Hidden }) => Kind === 'answer' && !Dynamic && !Hidden)) {
    for (const answer of flag.CorrectAnswers) {
      if (flag.Regex) {
        patterns.push({ flag, answer, pattern: compilePattern(answer, flag.IgnoreCase) });
        continue;
      }
      // Text that looks the same matches, however the keyboard composed its accents.
      const text = answer.normalize();
      const [index, key] = flag.IgnoreCase ? [folded, text.toLowerCase()] : [exact, text];
      index.set(key, [...(index.get(key) ?? []), { flag, answer }]);
    }
  }

  return (submitted: string): Match[] => {
    const text = submitted.normalize();
    return [
      ...(exact.get(text) ?? []),
      ...(folded.get(text.toLowerCase()) ?? []),
      ...patterns.filter(({ pattern }) => pattern.testExact(text)),
    ];
  };
}

export interface Submission {
  userId: string;
  text: string;
  /** When it arrived, by the server's clock. */
  at: Date;
}

export interface Verdict extends Submission {
  team: Competitor;
  status: 'new' | 'partial' | 'duplicate' | 'locked' | 'shared' | 'incorrect';
  /** Those that the status is about. */
  flags: readonly Flag[];
  /** New answers to flags that still lack others. */
  parts?: readonly Match[];
  /** The team whose dynamic flag was shared. */
  owner?: Competitor;
}

const guessLimits = new Map<number, RateLimit>();

function guessLimit(count: number) {
  const limit = guessLimits.get(count) ?? { what: 'wrong guesses from your team', count, seconds: 60 };
  guessLimits.set(count, limit);
  return limit;
}

/** The caller's team, if it may score at this time. */
export function playingTeam({ event, teamOfUser }: Contest, userId: string, at: Date) {
  const team = teamOfUser.get(userId);
  const state = { ...scheduleOf(event), ...controlOf(event) };
  const refusal = whyNotScore(state, team?.TeamId ?? NO_TEAM, at.getTime());
  if (refusal || !team) throw new ApiError('wrong_state', refusal ?? 'Not on a team.');
  return team;
}

/** Judges submissions one after another, each as if those before it were already stored. */
export function createJudge(contest: Contest, limiter: RateLimiter) {
  const limit = guessLimit(contest.event.guessLimit);
  const claimedSolves = new Set<string>();
  const claimedParts = new Map<string, string[]>();

  function weigh(team: Competitor, matches: Match[]): Pick<Verdict, 'status' | 'flags' | 'parts'> {
    const keyOf = (flagId: string) => `${team.TeamId} ${flagId}`;
    const isSolved = (flagId: string) =>
      achievedAt(team, flagId) !== undefined || claimedSolves.has(keyOf(flagId));
    const has = ({ FlagId }: Flag, answer: string) =>
      team.found.get(FlagId)?.includes(answer) || claimedParts.get(keyOf(FlagId))?.includes(answer);

    const matched = [...new Set(matches.map(({ flag }) => flag))];
    const unsolved = matched.filter(({ FlagId }) => !isSolved(FlagId));
    if (unsolved.length === 0) return { status: 'duplicate', flags: matched };
    const open = unsolved.filter(({ Prerequisites }) => Prerequisites.every(isSolved));
    if (open.length === 0) return { status: 'locked', flags: unsolved };

    const fresh = matches.filter(({ flag, answer }) => open.includes(flag) && !has(flag, answer));
    for (const { flag, answer } of fresh) append(claimedParts, keyOf(flag.FlagId), answer);
    const solved = open.filter(
      (flag) => flag.Dynamic || !flag.RequireAll || flag.CorrectAnswers.every((answer) => has(flag, answer)),
    );
    for (const { FlagId } of solved) claimedSolves.add(keyOf(FlagId));
    const parts = fresh.filter(({ flag }) => !solved.includes(flag));
    return solved.length > 0
      ? { status: 'new', flags: solved, parts }
      : { status: 'partial', flags: open, parts };
  }

  return async (submission: Submission): Promise<Verdict> => {
    const { userId, text, at } = submission;
    const team = playingTeam(contest, userId, at);

    // A team over its limit is refused even a right answer, or the refusals would tell it which were wrong.
    await limiter.spend(limit, team.TeamId);
    const planted = contest.planted.get(text);
    if (planted && planted.team !== team)
      return { ...submission, team, status: 'shared', flags: [planted.flag], owner: planted.team };
    const matches = planted ? [{ flag: planted.flag, answer: text }] : contest.answersTo(text);
    if (matches.length === 0) return { ...submission, team, status: 'incorrect', flags: [] };

    const verdict = { ...submission, team, ...weigh(team, matches) };
    // What is logged without scoring stays counted, so that no team can fill the log.
    // So does what only fits a pattern once more, since it may be a guess at another flag's answer.
    const gained = verdict.status === 'new' || Boolean(verdict.parts?.length);
    const counts =
      verdict.status === 'locked' || (!gained && matches.some(({ flag }) => flag.Regex && !flag.Dynamic));
    if (!counts) await limiter.refund(limit, team.TeamId);
    return verdict;
  };
}
