// Works out scores from what teams have done. A solve of a decaying flag changes the score of everyone who has
// solved it, so totals are summed when someone next looks, and a team's chart only when someone draws it.
import type { Flag } from '../../../contract/exercises/flags/entities.ts';
import { valueAfter } from '../../../contract/exercises/flags/rules.ts';
import { MAX_DATAPOINTS, type Score } from '../../../contract/exercises/scoring/entities.ts';
import { byRank } from '../../../contract/exercises/scoring/ranking.ts';
import type { Price } from '../../platform/database/tables/scoring.ts';
import { type Board, rewardOf, type Standing } from './board.ts';
import { type Competitor, hintCostBy, paidRounds } from './competitor.ts';

interface Market {
  flag: Flag;
  price: Price;
  firstAt: number;
  solvers: Set<Line>;
}

/** A solve is worth what its flag is worth now. Rounds and awards are worth what they were. */
type Entry = { time: number } & ({ market: Market; hintCost: number } | { market?: never; points: number });

/** Every so-manyth point, counted back from the last, which decides ties. */
function thinned(points: Score['Datapoints']) {
  const step = Math.ceil(points.length / MAX_DATAPOINTS);
  return step > 1 ? points.filter((_, index) => (points.length - 1 - index) % step === 0) : points;
}

class Line implements Standing {
  readonly team: Competitor;
  entries: Entry[] = [];
  rank: number | undefined;
  brief: Score;
  #full: Score | undefined;

  constructor(team: Competitor) {
    this.team = team;
    this.brief = this.#score(0, []);
  }

  #score(Points: number, Datapoints: Score['Datapoints']): Score {
    const { TeamId, PublicName, TeamColor } = this.team;
    return { TeamId, Name: PublicName, TeamColor, Points, Datapoints };
  }

  #worth(entry: Entry) {
    if (!entry.market) return entry.points;
    return rewardOf(entry.market.flag, entry.market.price, this.team.TeamId, entry.hintCost);
  }

  sum() {
    let [total, reachedAt]: [number, number?] = [0];
    for (const entry of this.entries) {
      const points = this.#worth(entry);
      total += points;
      // Only a change of score is a datapoint, so what is worth nothing cannot move a tie.
      if (points !== 0) reachedAt = entry.time;
    }
    this.brief = this.#score(total, reachedAt === undefined ? [] : [{ x: reachedAt, y: total }]);
    this.#full = undefined;
  }

  get full() {
    if (this.#full) return this.#full;
    const datapoints: Score['Datapoints'] = [];
    let total = 0;
    for (const entry of this.entries) {
      const points = this.#worth(entry);
      if (points === 0) continue;
      if (datapoints.at(-1)?.x === entry.time) datapoints.pop();
      datapoints.push({ x: entry.time, y: (total += points) });
    }
    return (this.#full = this.#score(total, thinned(datapoints)));
  }
}

export class Tally implements Board {
  readonly #markets: Map<string, Market>;
  readonly #lines: Map<string, Line>;
  readonly #order: Line[];
  readonly #before: number;
  /** Lines whose team has done something new. */
  readonly #unread = new Set<Line>();
  /** Lines whose entries have changed in worth. */
  readonly #unsummed = new Set<Line>();
  #standings: readonly Line[] | undefined;

  /** It counts only what happened `before` a time. */
  constructor(flags: readonly Flag[], teams: Iterable<Competitor>, before = Infinity) {
    this.#markets = new Map(
      flags.map((flag) => [
        flag.FlagId,
        { flag, price: { value: flag.Value, solveCount: 0 }, firstAt: Infinity, solvers: new Set() },
      ]),
    );
    this.#lines = new Map(Array.from(teams, (team) => [team.TeamId, new Line(team)]));
    this.#order = [...this.#lines.values()].filter(({ team }) => !team.Hidden);
    this.#before = before;
    for (const line of this.#lines.values()) this.#unread.add(line);
  }

  /** Counts a team among a flag's solvers. Of two at the same time, the one counted earlier is first. */
  count(team: Competitor, flagId: string, time: number) {
    const [market, line] = [this.#markets.get(flagId), this.#lines.get(team.TeamId)];
    if (!market || !line || time >= this.#before || market.solvers.has(line)) return;
    market.solvers.add(line);
    this.#unread.add(line);
    if (team.Hidden) return;

    const { price: old, flag } = market;
    const solveCount = old.solveCount + 1;
    const firstTeamId = time < market.firstAt ? team.TeamId : old.firstTeamId;
    market.firstAt = Math.min(time, market.firstAt);
    market.price = { value: valueAfter(flag, solveCount), solveCount, firstTeamId };
    if (market.price.value !== old.value || firstTeamId !== old.firstTeamId)
      for (const solver of market.solvers) this.#unsummed.add(solver);
  }

  /** Call when a team's rounds or awards have changed. */
  reread(team: Competitor) {
    const line = this.#lines.get(team.TeamId);
    if (line) this.#unread.add(line);
  }

  priceOf({ FlagId, Value }: Flag) {
    return this.#markets.get(FlagId)?.price ?? { value: Value, solveCount: 0 };
  }

  standingOf(teamId: string) {
    this.#settle();
    return this.#lines.get(teamId);
  }

  get standings() {
    return this.#settle();
  }

  #entriesOf(team: Competitor) {
    const entries: Entry[] = team.awards.map(({ Time, Points }) => ({ time: Time, points: Points }));
    for (const [flagId, time] of team.solves) {
      const market = this.#markets.get(flagId);
      if (market) entries.push({ time, market, hintCost: hintCostBy(team, flagId, time) });
    }
    return entries
      .concat(...Array.from(team.rounds.keys(), (flagId) => paidRounds(team, flagId)))
      .filter(({ time }) => time < this.#before)
      .sort((a, b) => a.time - b.time);
  }

  #settle() {
    if (this.#standings && this.#unread.size + this.#unsummed.size === 0) return this.#standings;
    for (const line of this.#unread) {
      line.entries = this.#entriesOf(line.team);
      this.#unsummed.add(line);
    }
    for (const line of this.#unsummed) line.sum();
    this.#unread.clear();
    this.#unsummed.clear();

    // Sorting in place is quick, since the order is nearly right from the last time.
    this.#order.sort((a, b) => byRank(a.brief, b.brief));
    for (const [index, line] of this.#order.entries()) line.rank = index + 1;
    return (this.#standings = [...this.#order]);
  }
}
