// Submissions that arrive while one commit is under way share the next, so a busy event costs few commits.
import { sql } from 'kysely';
import { ApiError } from '../../../contract/errors.ts';
import { hintsOf } from '../../../contract/exercises/flags/rules.ts';
import type * as api from '../../../contract/exercises/scoring/endpoints.ts';
import { downloadUrl } from '../../ranges/documents/present.ts';
import type { ExerciseServices, Handler } from '../services.ts';
import { announceScores, announceSubmission } from './announce.ts';
import { changeScores } from './change.ts';
import { append, isLocked } from './competitor.ts';
import type { Contest } from './contest.ts';
import { createJudge, playingTeam, type Submission, type Verdict } from './judge.ts';
import { viewOf } from './view.ts';

interface Batch {
  submissions: Submission[];
  settled: Promise<{ contest: Contest; verdicts: PromiseSettledResult<Verdict>[] }>;
}

function rowsOf(
  { secrets }: ExerciseServices,
  { status, flags, parts = [], team, owner, userId, text, at }: Verdict,
) {
  const row = (kind: string, rest: object) => ({ kind, team_id: team.TeamId, user_id: userId, at, ...rest });
  if (status === 'incorrect') return [row(status, { text })];
  if (status === 'locked' || status === 'shared')
    return [row(status, { text: '', flag_id: flags[0]?.FlagId, owner_id: owner?.TeamId })];
  return [
    ...(status === 'new' ? flags : []).map(({ FlagId }) => row('solve', { flag_id: FlagId })),
    ...parts.map(({ flag, answer }) => row('part', { flag_id: flag.FlagId, text: secrets.seal(answer) })),
  ];
}

/**
 * One statement, and so one commit. The joins leave out what concerns a team or flag that was deleted a moment
 * ago, and their locks keep one from being deleted in the meantime.
 */
async function store(services: ExerciseServices, verdicts: Verdict[]) {
  const rows = verdicts.flatMap((verdict) => rowsOf(services, verdict));
  if (rows.length === 0) return;
  await sql`
    with judged as (
      select kind, team_id, text, at, owner_id,
        (select id from users where id = user_id for key share) as user_id,
        (select id from flags where id = flag_id for key share) as flag_id
      from json_to_recordset(${JSON.stringify(rows)})
        as given (kind text, team_id text, flag_id text, user_id text, owner_id text, text text, at timestamptz)
      where (select true from teams where id = team_id for key share)
    ), wrong as (
      insert into wrong_guesses (team_id, user_id, text, guessed_at, kind, flag_id, owner_team_id)
      select team_id, user_id, text, at, kind, flag_id, (select id from teams where id = owner_id for key share)
      from judged where kind not in ('solve', 'part')
    ), parts as (
      insert into found_answers (team_id, flag_id, user_id, sealed_answer, found_at)
      select team_id, flag_id, user_id, text, at from judged where kind = 'part' and flag_id is not null
    )
    insert into solves (team_id, flag_id, user_id, solved_at)
    select team_id, flag_id, user_id, at from judged where kind = 'solve' and flag_id is not null
    on conflict do nothing`.execute(services.db);
}

async function settle(services: ExerciseServices, contest: Contest, submissions: Submission[]) {
  const judge = createJudge(contest, services.limiter);
  const verdicts: PromiseSettledResult<Verdict>[] = [];
  for (const submission of submissions) verdicts.push(...(await Promise.allSettled([judge(submission)])));
  const judged = verdicts.flatMap((verdict) => (verdict.status === 'fulfilled' ? [verdict.value] : []));
  for (const verdict of judged) if (verdict.status === 'new') verdict.at = contest.timeFor(verdict.at);

  await store(services, judged);

  for (const { status, team, flags, parts = [], at } of judged) {
    announceSubmission(services, contest, team);
    for (const { flag, answer } of parts) append(team.found, flag.FlagId, answer);
    if (status === 'new')
      contest.learnSolves(flags.map(({ FlagId }) => ({ teamId: team.TeamId, flagId: FlagId, solvedAt: at })));
    if (status === 'new' || parts.length > 0) announceScores(services, contest, team);
  }
  return { contest, verdicts };
}

const gathering = new WeakMap<Contest, Batch>();

function openBatch(services: ExerciseServices, admittedTo: Contest) {
  const submissions: Submission[] = [];
  const settled = changeScores(services, admittedTo.event.id, (contest) => {
    gathering.delete(admittedTo);
    return settle(services, contest, submissions);
  }).catch((error: unknown) => {
    if (gathering.get(admittedTo) === batch) gathering.delete(admittedTo);
    throw error;
  });
  const batch: Batch = { submissions, settled };
  gathering.set(admittedTo, batch);
  return batch;
}

/** Resolves once the submission is judged and stored, with the contest that judged it. */
export async function submit(services: ExerciseServices, admittedTo: Contest, submission: Submission) {
  const batch = gathering.get(admittedTo) ?? openBatch(services, admittedTo);
  const index = batch.submissions.push(submission) - 1;
  const { contest, verdicts } = await batch.settled;
  const verdict = verdicts[index];
  if (verdict?.status !== 'fulfilled') throw verdict?.reason;
  return { contest, ...verdict.value };
}

export const revealHint: Handler<typeof api.revealHint> = (services, { actor, event, input }) =>
  changeScores(services, event.id, async (contest) => {
    const { flagId, index: position } = input;
    const team = playingTeam(contest, actor.userId, services.now());
    const flag = contest.flags.get(flagId);
    const hint = flag && !flag.Hidden && !isLocked(team, flag) ? hintsOf(flag)[position] : undefined;
    if (!hint) throw new ApiError('not_found', 'could not find hint');
    if (team.hints.get(flagId)?.some((taken) => taken.position === position)) return { Hint: hint.Text };

    const revealedAt = contest.timeFor(services.now());
    const cost = team.solves.has(flagId) ? 0 : hint.Cost;
    await services.db
      .insertInto('revealedHints')
      .values({ teamId: team.TeamId, flagId, position, cost, userId: actor.userId, revealedAt })
      .onConflict((conflict) => conflict.doNothing())
      .execute();
    contest.learnHint(team, flagId, { position, cost, time: revealedAt.getTime() });
    announceScores(services, contest, team);
    return { Hint: hint.Text };
  });

/** A task opens its files to whoever can read it, whatever their access under Documents. */
export const downloadTaskFile: Handler<typeof api.downloadTaskFile> = async (services, call) => {
  const { contest, event, team, canEdit, input } = call;
  const tasks = viewOf(contest, { team, admin: canEdit, now: services.now() }).tasks({ described: true });
  if (!tasks.some(({ Files }) => Files?.some(({ ID }) => ID === input.id)))
    throw new ApiError('not_found', 'could not find file');
  const abilities = { canEdit: false, canViewAdminReadme: false, canViewAdminFiles: true };
  return { url: await downloadUrl(services, event.id, abilities, input.id) };
};
