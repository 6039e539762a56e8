// One inject's script or playbook in one team's range. It is marked as running before it starts, and so never repeated on one disk.
import { ApiError } from '../../../contract/errors.ts';
import type { InjectAction, RunStatus } from '../../../contract/injects/entities.ts';
import { isUnfinished } from '../../../contract/playbooks/entities.ts';
import { messageOf, PortClosedError } from '../../../os/errors.ts';
import type { Db } from '../../platform/database/database.ts';
import type { Services } from '../../platform/services.ts';
import { awaitPlaybookJob, startPlaybookJob } from '../playbooks/jobs.ts';
import { type Site, siteOf, SSH_PORT } from '../team-ranges/site.ts';

export interface Progress {
  status: RunStatus;
  reason?: string;
  output?: string;
  playbookJobId?: string;
  /** The disk that it ran on, or failed on. */
  target?: Pick<Site, 'address' | 'systemId' | 'diskGeneration'>;
}

export interface Run {
  services: Services;
  stopping: AbortSignal;
  teamId: string;
  note: (progress: Progress) => Promise<void>;
}

const failed = (reason: string, output?: string): Progress => ({ status: 'failed', reason, output });

export const INTERRUPTED = failed('The server stopped while it ran, so it may have run in part');

async function runScript(run: Run, site: Site, action: InjectAction & { Type: 'script' }): Promise<Progress> {
  const connection = await site.dial(SSH_PORT).catch((error: unknown): Progress => {
    if (error instanceof PortClosedError) return failed(error.message);
    return { status: 'waiting', reason: messageOf(error) };
  });
  if ('status' in connection) return connection;
  const hangUp = () => connection.destroy();
  run.stopping.addEventListener('abort', hangUp);
  try {
    connection.on('error', () => {});
    if (run.stopping.aborted) return { status: 'waiting' };
    await run.note({ status: 'running' });
    const { exitCode, output } = await site.runAsRoot(connection, action, { signal: run.stopping, log() {} });
    return exitCode === 0
      ? { status: 'done', output }
      : failed(`The script ended with exit code ${exitCode}`, output);
  } catch (error) {
    return run.stopping.aborted ? INTERRUPTED : failed(messageOf(error));
  } finally {
    run.stopping.removeEventListener('abort', hangUp);
    hangUp();
  }
}

/** The job is in the database, so this also picks up one that began before a restart. */
export async function followPlaybook({ services, stopping }: Run, playbookJobId: string): Promise<Progress> {
  const job = await awaitPlaybookJob(services, playbookJobId, stopping);
  if (!job) return failed('The system was deleted');
  if (isUnfinished(job.Status)) return { status: 'running', playbookJobId };
  return job.Status === 'Completed'
    ? { status: 'done', output: job.Output }
    : failed(job.Failure ?? '', job.Output);
}

async function runPlaybook(
  run: Run,
  { rangeId, systemId }: Site,
  action: InjectAction & { Type: 'playbook' },
): Promise<Progress> {
  await run.note({ status: 'running' });
  try {
    const request = { rangeId, systemId, playbookId: action.PlaybookId, variables: action.Variables };
    return { status: 'running', playbookJobId: await startPlaybookJob(run.services, request) };
  } catch (error) {
    if (error instanceof ApiError) return failed(error.message);
    throw error;
  }
}

const isSavingOriginal = (db: Db, rangeId: string) =>
  db
    .selectFrom('captures')
    .select('id')
    .where((capture) => capture.and({ rangeId, purpose: 'original', status: 'pending' }))
    .executeTakeFirst();

/** A stopped system is waited for too, or turning it off would be a way to dodge an inject. */
export async function runAction(run: Run, action: InjectAction): Promise<Progress> {
  const site = await siteOf(run.services, run.teamId, action.System);
  if ('obstacle' in site) return { status: 'waiting', reason: site.obstacle };
  // What ran before the original was saved would be on the disk after a reset, and then run a second time.
  if (await isSavingOriginal(run.services.db, site.rangeId))
    return { status: 'waiting', reason: 'The range is still launching' };
  const there = { ...run, note: (progress: Progress) => run.note({ ...progress, target: site }) };
  const progress = await (action.Type === 'script'
    ? runScript(there, site, action)
    : runPlaybook(there, site, action));
  return { ...progress, target: site };
}
