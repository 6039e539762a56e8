import type { Flag } from '../../../contract/exercises/flags/entities.ts';
import { LEADERS, type Score, type Scoreboard } from '../../../contract/exercises/scoring/entities.ts';
import type { Price, StoredBoard } from '../../platform/database/tables/scoring.ts';
import { controlOf, scheduleOf } from '../model/events.ts';
import type { Contest } from './contest.ts';

/** A team's place on a board. Both scores are replaced, never changed, so each can key a cache. */
export interface Standing {
  /** With only the last datapoint, which is all that ranking needs. */
  readonly brief: Score;
  readonly full: Score;
  /** A hidden team has none. */
  readonly rank: number | undefined;
}

/** The standings and the flags' values: as they are now, or as they were frozen. */
export interface Board {
  /** In rank order, without hidden teams. It is the same array until a score changes. */
  readonly standings: readonly Standing[];
  standingOf: (teamId: string) => Standing | undefined;
  priceOf: (flag: Flag) => Price;
}

/** What a solve is worth to a team. Hints can take the flag's whole value, and nothing beyond it. */
export const rewardOf = (flag: Flag, price: Price, teamId: string, hintCost: number) =>
  Math.max(0, price.value - hintCost) + (price.firstTeamId === teamId ? flag.FirstSolveBonus : 0);

export const storedBoardOf = (board: Board, flags: readonly Flag[]): StoredBoard => ({
  scores: board.standings.map(({ full }) => full),
  prices: Object.fromEntries(flags.map((flag) => [flag.FlagId, board.priceOf(flag)])),
});

export function boardFrom({ scores, prices }: StoredBoard): Board {
  const standings = scores.map((full, index) => ({
    full,
    brief: { ...full, Datapoints: full.Datapoints.slice(-1) },
    rank: index + 1,
  }));
  const byTeam = new Map(standings.map((standing) => [standing.full.TeamId, standing]));
  return {
    standings,
    standingOf: (teamId) => byTeam.get(teamId),
    priceOf: ({ FlagId, Value }) => prices[FlagId] ?? { value: Value, solveCount: 0 },
  };
}

/** Works something out once for each state of a contest's public standings, however many ask for it. */
function perStandings<T extends object>(make: (contest: Contest, now: Date) => T) {
  const made = new WeakMap<object, T>();
  return (contest: Contest, now: Date) => {
    const { standings } = contest.boardAt(now);
    const value = made.get(standings) ?? make(contest, now);
    made.set(standings, value);
    return value;
  };
}

/** Only the leaders are drawn, so only they carry their history. */
export const shownScore = (standing: Standing, index: number) =>
  index < LEADERS ? standing.full : standing.brief;

const scoreboardOf = perStandings((contest, now): Scoreboard => ({
  EventId: contest.event.id,
  EventName: contest.event.name,
  ...scheduleOf(contest.event),
  ...controlOf(contest.event),
  Scores: contest.boardAt(now).standings.map((standing, index) => {
    const { TeamId, Name, Points, TeamColor, Datapoints } = shownScore(standing, index);
    return { TeamId, Name, Rank: index + 1, Points, TeamColor, Datapoints };
  }),
}));

export const boardReply = perStandings((contest, now) =>
  Buffer.from(JSON.stringify({ result: 'success', ...scoreboardOf(contest, now) })),
);

export const boardNews = perStandings((contest, now) => ({
  type: 'board' as const,
  Board: scoreboardOf(contest, now),
}));

/** CTFtime asks for this form and nothing more. */
export const ctftimeReply = perStandings((contest, now) => {
  const { Scores } = scoreboardOf(contest, now);
  const standings = Scores.map(({ Rank, Name, Points }) => ({ pos: Rank, team: Name, score: Points }));
  return Buffer.from(JSON.stringify({ standings }));
});
