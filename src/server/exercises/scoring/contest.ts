import type { Team } from '../../../contract/exercises/events/entities.ts';
import type { Flag, FlagList } from '../../../contract/exercises/flags/entities.ts';
import type { Award, RoundOutcome } from '../../../contract/exercises/scoring/entities.ts';
import type { EventRow } from '../../platform/database/tables/events.ts';
import { type Board, boardFrom, storedBoardOf } from './board.ts';
import { append, type Competitor, competitorOf, type RoundRecord, type TakenHint } from './competitor.ts';
import { createAnswerKey } from './judge.ts';
import { Tally } from './tally.ts';

export interface Solve {
  teamId: string;
  flagId: string;
  solvedAt: Date;
}

interface Round {
  teamId: string;
  flagId: string;
  round: number;
  outcome: RoundOutcome;
  points: number;
  checkedAt: Date;
}

export const isFrozen = ({ freezesAt }: Pick<EventRow, 'freezesAt'>, now: Date) =>
  freezesAt !== null && freezesAt <= now;

/** An event as scoring sees it, in memory. Its `learn` methods take in what the database already holds. */
export class Contest {
  readonly event: EventRow;
  readonly flagList: FlagList;
  readonly flags: ReadonlyMap<string, Flag>;
  readonly teams = new Map<string, Competitor>();
  readonly teamOfUser = new Map<string, Competitor>();
  /** Whose each dynamic value is, and of which flag. */
  readonly planted = new Map<string, { team: Competitor; flag: Flag }>();
  readonly answersTo: ReturnType<typeof createAnswerKey>;
  /** The true standings. Only managers may see them during a freeze: others get {@link boardAt}. */
  readonly live: Tally;
  /** The frozen board, once the database holds it. */
  pinned: Board | undefined;
  #frozen: Board | undefined;
  /** The time of the last thing that any team did for its score. */
  #latest = -Infinity;
  /** Solves and first passes, in the order that they were learnt. */
  readonly #achievements: Parameters<Tally['count']>[] = [];

  constructor(event: EventRow, flagList: FlagList, teams: Team[]) {
    this.event = event;
    this.flagList = flagList;
    this.flags = new Map(flagList.Flags.map((flag) => [flag.FlagId, flag]));
    this.answersTo = createAnswerKey(flagList.Flags);
    for (const team of teams.map(competitorOf)) {
      this.teams.set(team.TeamId, team);
      for (const { UserId } of team.Members) this.teamOfUser.set(UserId, team);
    }
    this.live = new Tally(flagList.Flags, this.teams.values());
  }

  /** What participants and the public see. */
  boardAt(now: Date): Board {
    if (this.pinned) return this.pinned;
    return isFrozen(this.event, now) ? (this.#frozen ??= this.#boardAtFreeze()) : this.live;
  }

  /** What a team sees under private scoring. No solve is counted, so neither decay nor a bonus tells of others. */
  boardAlone(team: Competitor | undefined): Board {
    return new Tally(this.flagList.Flags, team ? [team] : [], this.event.freezesAt?.getTime());
  }

  /**
   * The time to store for something that happens now. Ties, first solves and hints' costs go by these times,
   * so they keep their order when the clock steps back.
   */
  timeFor(now: Date) {
    this.#latest = now.getTime() < this.#latest ? this.#latest + 1 : now.getTime();
    return new Date(this.#latest);
  }

  #note(time: number) {
    this.#latest = Math.max(this.#latest, time);
  }

  #boardAtFreeze() {
    const tally = new Tally(this.flagList.Flags, this.teams.values(), this.event.freezesAt?.getTime());
    for (const achievement of this.#achievements) tally.count(...achievement);
    return boardFrom(storedBoardOf(tally, this.flagList.Flags));
  }

  #achieve(team: Competitor, flagId: string, time: number) {
    this.#note(time);
    this.#achievements.push([team, flagId, time]);
    this.live.count(team, flagId, time);
    this.live.reread(team);
  }

  learnTeamValues(teamId: string, valuesByFlag: Iterable<[flagId: string, value: string]>) {
    const team = this.teams.get(teamId);
    for (const [flagId, value] of valuesByFlag) {
      const flag = this.flags.get(flagId);
      if (team && flag?.Dynamic && !flag.Hidden) this.planted.set(value, { team, flag });
    }
  }

  learnSolves(solves: readonly Solve[]) {
    for (const { teamId, flagId, solvedAt } of solves) {
      const team = this.teams.get(teamId);
      if (!team || team.solves.has(flagId)) continue;
      team.solves.set(flagId, solvedAt.getTime());
      this.#achieve(team, flagId, solvedAt.getTime());
    }
  }

  learnHint(team: Competitor, flagId: string, hint: TakenHint) {
    this.#note(hint.time);
    append(team.hints, flagId, hint);
    this.live.reread(team);
  }

  learnAward(team: Competitor, award: Award) {
    this.#note(award.Time);
    team.awards.push(award);
    this.live.reread(team);
  }

  learnRound({ teamId, flagId, round, outcome, points, checkedAt }: Round) {
    const team = this.teams.get(teamId);
    if (!team) return;
    const record: RoundRecord = team.rounds.get(flagId) ?? {
      passes: [],
      Failed: 0,
      Void: 0,
      Last: outcome,
      lastRound: round,
    };
    team.rounds.set(flagId, record);
    if (round >= record.lastRound) Object.assign(record, { Last: outcome, lastRound: round });
    if (outcome !== 'void' && round >= (record.judged?.round ?? -Infinity))
      record.judged = { round, outcome };
    if (outcome !== 'passed') {
      record[outcome === 'failed' ? 'Failed' : 'Void'] += 1;
      return;
    }

    const time = checkedAt.getTime();
    this.#note(time);
    const place = record.passes.findLastIndex((pass) => pass.time <= time) + 1;
    record.passes.splice(place, 0, { time, points });
    if (place === 0) this.#achieve(team, flagId, time);
    else this.live.reread(team);
  }
}
