import type { Team } from '../../../contract/exercises/events/entities.ts';
import type { Flag } from '../../../contract/exercises/flags/entities.ts';
import type { Award, RoundCount, RoundOutcome } from '../../../contract/exercises/scoring/entities.ts';
import { publicName } from '../model/roster.ts';

export interface TakenHint {
  position: number;
  cost: number;
  time: number;
}

export interface RoundRecord extends Omit<RoundCount, 'Passed'> {
  passes: { time: number; points: number }[];
  lastRound: number;
  /** The last round that was not void. */
  judged?: { round: number; outcome: RoundOutcome };
}

/** All that a team has done. The maps are by flag id. */
export interface Competitor extends Team {
  PublicName: string;
  /** When each flag was solved. */
  solves: Map<string, number>;
  hints: Map<string, TakenHint[]>;
  /** The answers that it has so far of flags that need them all. */
  found: Map<string, string[]>;
  rounds: Map<string, RoundRecord>;
  awards: Award[];
}

export const competitorOf = (team: Team): Competitor => ({
  ...team,
  PublicName: publicName(team),
  solves: new Map(),
  hints: new Map(),
  found: new Map(),
  rounds: new Map(),
  awards: [],
});

export function append<T>(lists: Map<string, T[]>, key: string, item: T) {
  const list = lists.get(key) ?? [];
  lists.set(key, list);
  list.push(item);
}

/** When the team solved a flag. A task that is scored by rounds counts as solved from its first pass. */
export const achievedAt = (team: Competitor, flagId: string) =>
  team.solves.get(flagId) ?? team.rounds.get(flagId)?.passes[0]?.time;

export const isLocked = (team: Competitor, { FlagId, Prerequisites }: Flag) =>
  Prerequisites.some((wanted) => achievedAt(team, wanted) === undefined) &&
  achievedAt(team, FlagId) === undefined;

/** The cost of the hints for a flag that the team had asked for by a time. */
export const hintCostBy = (team: Competitor, flagId: string, time: number) =>
  team.hints.get(flagId)?.reduce((sum, hint) => sum + (hint.time <= time ? hint.cost : 0), 0) ?? 0;

/** The rounds of a flag that the team passed, oldest first. Those after a hint pay it off before they score. */
export function paidRounds(team: Competitor, flagId: string) {
  let paid = 0;
  return (team.rounds.get(flagId)?.passes ?? []).map(({ time, points }) => {
    const payment = Math.min(points, hintCostBy(team, flagId, time) - paid);
    paid += payment;
    return { time, points: points - payment };
  });
}
