import type { Moment, Report } from '../../../contract/exercises/scoring/report.ts';
import type { Db } from '../../platform/database/database.ts';
import { type Competitor, paidRounds } from '../scoring/competitor.ts';
import type { Contest } from '../scoring/contest.ts';
import { roundsOf } from '../scoring/load.ts';
import type { View } from '../scoring/view.ts';
import { TACTIC_ORDER, techniqueFinder } from '../techniques/catalog.ts';

type RoundRecord = Awaited<ReturnType<typeof roundsOf>>[number];

/** One moment for each run of rounds with the same outcome. */
function runsOf(team: Competitor, { flagId, rounds }: RoundRecord) {
  const earned = paidRounds(team, flagId);
  const runs: (Moment & { Rounds: number; Points: number })[] = [];
  let passes = 0;
  for (const [, Kind, , Time] of rounds) {
    const Points = Kind === 'passed' ? (earned[passes++]?.points ?? 0) : 0;
    const run = runs.at(-1);
    if (run?.Kind === Kind) Object.assign(run, { Rounds: run.Rounds + 1, Points: run.Points + Points });
    else runs.push({ Time, Kind, Rounds: 1, Points });
  }
  return runs;
}

/** A team's points in it add up to its score: a hint's cost is already off the reward that follows it. */
export async function timelineOf(db: Db, contest: Contest, view: View, names: Map<Competitor, string>) {
  const records = await roundsOf(db, contest.event.id);
  const moments = contest.event.pauses.flatMap(({ From, To }): Moment[] => [
    { Time: From, Kind: 'pause' },
    ...(To === undefined ? [] : [{ Time: To, Kind: 'resume' as const }]),
  ]);
  const injects = await db
    .selectFrom('injects')
    .select(['name', 'firedAt'])
    .where('listId', '=', contest.event.id)
    .orderBy('position')
    .execute();
  for (const { name, firedAt } of injects)
    if (firedAt) moments.push({ Time: firedAt.getTime(), Kind: 'inject', Reason: name });

  for (const [team, TeamName] of names) {
    const add = (moment: Moment, flagId = '') =>
      moments.push({ ...moment, TeamName, FlagName: contest.flags.get(flagId)?.Name });
    for (const [flagId, hints] of team.hints)
      for (const { time } of hints) add({ Time: time, Kind: 'hint' }, flagId);
    for (const [flagId, Time] of team.solves) {
      const flag = contest.flags.get(flagId);
      if (flag) add({ Time, Kind: 'solve', Points: view.rewardFor(team, flag) }, flagId);
    }
    for (const { Time, Points, Reason } of team.awards) add({ Time, Kind: 'award', Points, Reason });
    for (const record of records.filter(({ teamId }) => teamId === team.TeamId))
      for (const run of runsOf(team, record)) add(run, record.flagId);
  }
  return moments.sort((a, b) => a.Time - b.Time);
}

const UNKNOWN = 'other';

const titleOf = (tactic: string) =>
  tactic.replaceAll('-', ' ').replaceAll(/\b(?!and\b)\w/g, (letter) => letter.toUpperCase());

/** The techniques that the tasks are tagged with, under each of their tactics. Empty columns are left out. */
export async function matrixOf(
  db: Db,
  tasks: Report['Tasks'],
  teamCount: number,
): Promise<Report['Tactics']> {
  const find = await techniqueFinder(db);
  const columns = new Map(
    TACTIC_ORDER.map((tactic) => [tactic, [] as Report['Tactics'][number]['Techniques']]),
  );
  for (const Id of [...new Set(tasks.flatMap(({ Tags }) => Tags))].sort()) {
    const tagged = tasks.filter(({ Tags }) => Tags.includes(Id));
    const { name, tactics } = find(Id);
    const Achieved = tagged.reduce((sum, { Solves }) => sum + Solves, 0);
    const technique = { Id, Name: name, Possible: tagged.length * teamCount, Achieved };
    for (const tactic of tactics.length > 0 ? tactics : [UNKNOWN])
      columns.set(tactic, [...(columns.get(tactic) ?? []), technique]);
  }
  return [...columns].flatMap(([tactic, Techniques]) =>
    Techniques.length > 0 ? [{ Name: titleOf(tactic), Techniques }] : [],
  );
}
