import { ApiError } from '../../../contract/errors.ts';
import {
  isUnfinished,
  PLAYBOOK_LIMITS,
  type PlaybookJob,
} from '../../../contract/ranges/playbooks/entities.ts';
import { playbookProblem } from '../../../contract/ranges/playbooks/states.ts';
import { systemNotFound } from '../../platform/access/range-access.ts';
import type { Db, Tx } from '../../platform/database/database.ts';
import { sealValues } from '../../platform/secrets.ts';
import { noteActivity } from '../model/activity.ts';
import { lockRange } from '../model/intent.ts';
import { adminBoxOn, powerStateOf, systemsOf } from '../model/systems.ts';
import type { RangeServices } from '../services.ts';
import { assertPlaybooksOn, pinPlaybook } from './catalog.ts';
import { announceJobs, insertJob } from './job-records.ts';

const KEPT_PER_SYSTEM = 100;

/** An end wakes those who wait for it. A job that goes with its system is noticed by looking again. */
const LOOK_AGAIN_MS = 2000;

interface JobRequest {
  rangeId: string;
  systemId: string;
  /** Built in, or of the range's organisation. */
  playbookId: string;
  variables?: Record<string, string>;
  timeLimitSeconds?: number;
  /** Absent when the product acts by itself. */
  userId?: string;
}

function pruneHistory(tx: Db, systemId: string) {
  const ended = tx
    .selectFrom('playbookJobs')
    .select('id')
    .where((job) => job.and({ systemId, matters: false }));
  return tx
    .deleteFrom('playbookJobs')
    .where('id', 'in', ended.orderBy('position', 'desc').offset(KEPT_PER_SYSTEM))
    .execute();
}

/** Queues a playbook on a running system, and gives the job's id. It throws an `ApiError` that says why it cannot. */
export async function queuePlaybookJob(
  services: Pick<RangeServices, 'secrets' | 'now'>,
  tx: Tx,
  request: JobRequest,
) {
  const { rangeId, systemId, playbookId, variables, timeLimitSeconds, userId: startedBy } = request;
  const range = await lockRange(tx, rangeId);
  await assertPlaybooksOn(tx, range.organisationId);
  const systems = await systemsOf(tx, rangeId);
  const system = systems.find(({ id }) => id === systemId);
  if (!system) throw systemNotFound();
  const playbook = await pinPlaybook(
    tx,
    range.organisationId,
    playbookId,
    sealValues(services.secrets, variables),
  );

  const state = { State: system.state, EC2State: powerStateOf(system), AdminBox: system.adminBox };
  const problem = playbookProblem(state, adminBoxOn(systems));
  if (problem) throw new ApiError('wrong_state', problem);
  if (system.playbookJobs.filter(({ status }) => isUnfinished(status)).length >= PLAYBOOK_LIMITS.jobsAtOnce)
    throw new ApiError(
      'conflict',
      `${PLAYBOOK_LIMITS.jobsAtOnce} playbooks are already waiting for this system`,
    );

  await pruneHistory(tx, systemId);
  await noteActivity(tx, [rangeId], services.now());
  return insertJob(tx, services.secrets, playbook, { systemId, timeLimitSeconds, startedBy });
}

export async function startPlaybookJob(services: RangeServices, request: JobRequest) {
  const jobId = await services.db.transaction().execute((tx) => queuePlaybookJob(services, tx, request));
  services.reconciler.nudge(request.rangeId);
  announceJobs(services, request.rangeId);
  return jobId;
}

/** Without their output. */
export const selectJobs = (db: Db) =>
  db
    .selectFrom('playbookJobs as job')
    .innerJoin('systems', 'systems.id', 'job.systemId')
    .leftJoin('users', 'users.id', 'job.startedBy')
    .select(['job.id', 'systemId', 'playbookId', 'job.name', 'job.status', 'job.failure', 'atLaunch'])
    .select(['job.createdAt', 'startedAt', 'endedAt', 'users.name as starter']);

type JobRow = Awaited<ReturnType<ReturnType<typeof selectJobs>['execute']>>[number];

export const presentJob = ({ startedAt, endedAt, ...job }: JobRow): PlaybookJob => ({
  JobId: job.id,
  InstanceId: job.systemId,
  PlaybookId: job.playbookId,
  PlaybookName: job.name,
  Status: job.status,
  Failure: job.failure ?? undefined,
  AtLaunch: job.atLaunch,
  CreatedAt: job.createdAt.getTime(),
  StartedAt: startedAt?.getTime(),
  Duration: startedAt && endedAt ? (endedAt.getTime() - startedAt.getTime()) / 1000 : undefined,
  StartedBy: job.starter ?? undefined,
});

/**
 * The job with its output, once it has ended or `signal` has aborted. Nothing if it went with its system.
 * The job is in the database, so this may as well be called after a restart.
 */
export async function awaitPlaybookJob({ db, changes }: RangeServices, jobId: string, signal?: AbortSignal) {
  const gaveUp = new Promise((resolve) => signal?.addEventListener('abort', resolve, { once: true }));
  for (;;) {
    // Listening starts before each read, so that an end between the two is not missed.
    const ended = changes.untilEnded(jobId, LOOK_AGAIN_MS);
    const job = await selectJobs(db).select('output').where('job.id', '=', jobId).executeTakeFirst();
    if (!job || !isUnfinished(job.status) || signal?.aborted)
      return job && { ...presentJob(job), Output: job.output };
    await Promise.race([ended, gaveUp]);
  }
}
