// Submissions that arrive while one commit is under way share the next, so a busy event costs few commits.
import { sql } from 'kysely';
import type { Services } from '../../platform/services.ts';
import { announceScores, announceSubmission } from './announce.ts';
import { changeScores } from './change.ts';
import { append } from './competitor.ts';
import type { Contest } from './contest.ts';
import { createJudge, type Submission, type Verdict } from './judge.ts';

interface Batch {
  submissions: Submission[];
  settled: Promise<{ contest: Contest; verdicts: PromiseSettledResult<Verdict>[] }>;
}

function rowsOf(
  { secrets }: Services,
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
async function store(services: Services, verdicts: Verdict[]) {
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

async function settle(services: Services, contest: Contest, submissions: Submission[]) {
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

function openBatch(services: Services, admittedTo: Contest) {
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
export async function submit(services: Services, admittedTo: Contest, submission: Submission) {
  const batch = gathering.get(admittedTo) ?? openBatch(services, admittedTo);
  const index = batch.submissions.push(submission) - 1;
  const { contest, verdicts } = await batch.settled;
  const verdict = verdicts[index];
  if (verdict?.status !== 'fulfilled') throw verdict?.reason;
  return { contest, ...verdict.value };
}
