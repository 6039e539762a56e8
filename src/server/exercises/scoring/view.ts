import { statusAt } from '../../../contract/exercises/events/states.ts';
import type { Flag } from '../../../contract/exercises/flags/entities.ts';
import { hintsOf } from '../../../contract/exercises/flags/rules.ts';
import { LEADERS, type Score, type Task } from '../../../contract/exercises/scoring/entities.ts';
import { scoresPrivately } from '../../platform/access/event-access.ts';
import { scheduleOf } from '../model/events.ts';
import { rewardOf, type Standing } from './board.ts';
import { achievedAt, type Competitor, hintCostBy, isLocked, paidRounds } from './competitor.ts';
import type { Contest } from './contest.ts';

interface Viewer {
  team: Competitor | undefined;
  admin: boolean;
  now: Date;
}

/** For a team that a frozen board does not hold, because it is hidden or came later. */
function unranked({ TeamId, PublicName, TeamColor }: Competitor): Standing {
  const score = { TeamId, Name: PublicName, TeamColor, Points: 0, Datapoints: [] };
  return { brief: score, full: score, rank: undefined };
}

export function roundCountOf(team: Competitor | undefined, flagId: string) {
  const record = team?.rounds.get(flagId);
  return (
    record && { Passed: record.passes.length, Failed: record.Failed, Void: record.Void, Last: record.Last }
  );
}

export const partsOf = (team: Competitor | undefined, { FlagId, CorrectAnswers }: Flag) => ({
  Found: CorrectAnswers.filter((answer) => team?.found.get(FlagId)?.includes(answer)).length,
  Needed: CorrectAnswers.length,
});

/** What one caller may know of a contest. Every scoring reply to someone signed in is built from this. */
export function viewOf(contest: Contest, { team: own, admin, now }: Viewer) {
  const alone = !admin && scoresPrivately(contest.event);
  const board = admin ? contest.live : alone ? contest.boardAlone(own) : contest.boardAt(now);
  const standingOf = (team: Competitor) => board.standingOf(team.TeamId) ?? unranked(team);
  const ranked = alone ? [] : board.standings;

  /** In a freeze it goes by the frozen values, since the true ones would tell of other teams' solves. */
  const rewardFor = (team: Competitor, flag: Flag) =>
    rewardOf(
      flag,
      board.priceOf(flag),
      team.TeamId,
      hintCostBy(team, flag.FlagId, team.solves.get(flag.FlagId) ?? Infinity),
    );

  const solvesOf = (team: Competitor) =>
    contest.flagList.Flags.flatMap((flag) => {
      const { FlagId } = flag;
      const Time = achievedAt(team, FlagId);
      if (Time === undefined) return [];
      const solved = team.solves.has(FlagId) ? rewardFor(team, flag) : 0;
      return [
        { FlagId, Points: paidRounds(team, FlagId).reduce((sum, { points }) => sum + points, solved), Time },
      ];
    }).sort((a, b) => a.Time - b.Time);

  function scoreOf({ full, rank }: Standing): Score {
    const { TeamId, Name, Points, TeamColor, Datapoints } = full;
    const Rank = alone ? undefined : rank;
    const team = admin || TeamId === own?.TeamId ? contest.teams.get(TeamId) : undefined;
    if (!team) return { TeamId, Name, Rank, Points, TeamColor, Datapoints };
    return {
      ...full,
      Name: admin ? team.Name : Name,
      Rank,
      Hidden: (admin && team.Hidden) || undefined,
      Solves: solvesOf(team),
      Awards: team.awards.length > 0 ? team.awards : undefined,
    };
  }

  function taskOf(flag: Flag, described: boolean): Task {
    const { FlagId, Name, Tags } = flag;
    const { value, solveCount } = board.priceOf(flag);
    const locked = !admin && (own ? isLocked(own, flag) : flag.Prerequisites.length > 0);
    const hints = (locked ? [] : hintsOf(flag)).map(({ Text, Cost }, index) => {
      const taken = own?.hints.get(FlagId)?.find(({ position }) => position === index);
      return taken ? { Text, Cost: taken.cost } : { Cost };
    });
    const told = described && !locked;
    return {
      FlagId,
      Name,
      Value: value,
      Tags,
      Submitted: own !== undefined && achievedAt(own, FlagId) !== undefined,
      HasHint: hints.length > 0,
      Hint: hints[0]?.Text,
      Hints: hints.length > 0 ? hints : undefined,
      SolveCount: alone ? undefined : solveCount,
      Kind: flag.Kind === 'answer' ? undefined : flag.Kind,
      Category: flag.Category || undefined,
      Description: (told && flag.Description) || undefined,
      Files: told && flag.Files.length > 0 ? flag.Files : undefined,
      LockedBy: locked
        ? flag.Prerequisites.filter((id) => !own || achievedAt(own, id) === undefined)
        : undefined,
      Parts: flag.RequireAll && flag.Kind === 'answer' && !flag.Dynamic ? partsOf(own, flag) : undefined,
      Rounds: roundCountOf(own, FlagId),
      MinimumValue: flag.Decay?.Minimum,
      FirstSolveBonus: (solveCount === 0 && flag.FirstSolveBonus) || undefined,
    };
  }

  return {
    alone,
    scoreOf,
    rewardFor,
    worthOf: (flag: Flag) => board.priceOf(flag).value,

    /** In rank order, then the hidden teams that the caller may see. Managers also search members' addresses. */
    search(text: string) {
      const extras = admin ? [...contest.teams.values()] : own ? [own] : [];
      const all = [...ranked, ...extras.map(standingOf).filter(({ rank }) => alone || rank === undefined)];
      const wanted = text.toLowerCase();
      function textsOf({ brief }: Standing) {
        const team = admin ? contest.teams.get(brief.TeamId) : undefined;
        return team ? [team.Name, ...team.Members.flatMap(({ Email, Name }) => [Email, Name])] : [brief.Name];
      }
      if (!wanted) return all;
      return all.filter((standing) =>
        textsOf(standing).some((known) => known.toLowerCase().includes(wanted)),
      );
    },

    leadersAndOwn() {
      const leaders = ranked.slice(0, LEADERS);
      const ours = own && standingOf(own);
      return (ours && !leaders.includes(ours) ? [...leaders, ours] : leaders).map(scoreOf);
    },

    tasks({ described }: { described: boolean }): Task[] {
      if (!admin && statusAt(scheduleOf(contest.event), now.getTime()) === 'Upcoming') return [];
      const shown = contest.flagList.Flags.filter(({ Hidden }) => admin || !Hidden);
      return shown.map((flag) => taskOf(flag, described));
    },
  };
}

export type View = ReturnType<typeof viewOf>;
