import { setImmediate, setTimeout } from 'node:timers/promises';
import { CompiledQuery, sql } from 'kysely';
import type pg from 'pg';
import PgBoss from 'pg-boss';
import type { Logger } from 'pino';
import type { PlatformServices } from '../services.ts';
import type { Db } from './database.ts';

/** Work that survives a restart. It is tried again when it throws, so it must be safe to repeat. */
export interface Job<Data extends object = object, S = PlatformServices> {
  name: string;
  cron?: string;
  run(services: S, data: Data): Promise<void>;
}

/** Defines jobs that are given the services of one floor. */
export const jobsFor = <S>() => ({
  job: <Data extends object>(name: string, run: Job<Data, S>['run']): Job<Data, S> => ({ name, run }),
  schedule: (name: string, cron: string, run: (services: S) => Promise<void>): Job<object, S> => ({
    name,
    cron,
    run,
  }),
});

export const { job, schedule } = jobsFor<PlatformServices>();

const STOP_LIMIT_MS = 5000;

const RETRIES = { retryLimit: 8, retryDelay: 2, retryBackoff: true };

const through = (db: Db) => ({
  executeSql: (text: string, values: unknown[]) => db.executeQuery(CompiledQuery.raw(text, values)),
});

/** A job that is yet to be done, on its way to another database. */
export interface WaitingJob {
  name: string;
  data: object;
  startAfter: string;
}

/** Scheduled jobs are left out, since their time comes again. */
export async function waitingJobs(db: Db) {
  const { rows } = await sql<WaitingJob>`
    select name, data, to_json(start_after) as start_after from pgboss.job
    where state < 'completed' and name !~ '^__pgboss' and name not in (select name from pgboss.schedule)
    order by created_on
  `.execute(db);
  return rows;
}

/** Makes the queues that the jobs need, which no transaction can, and gives what stores the jobs in one. */
export async function prepareForJobs(pool: pg.Pool, jobs: readonly WaitingJob[]) {
  const db = { executeSql: (text: string, values: unknown[]) => pool.query(text, values) };
  const boss = new PgBoss({ db, supervise: false, schedule: false });
  await boss.start();
  for (const name of new Set(jobs.map((each) => each.name)))
    await boss.createQueue(name, { name, ...RETRIES });
  await boss.stop({ graceful: false, close: false });
  return async (tx: Db) => {
    for (const { name, data, startAfter } of jobs)
      await boss.send(name, data, { ...RETRIES, startAfter: new Date(startAfter), db: through(tx) });
  };
}

export function createJobs(pool: pg.Pool, log: Logger) {
  const unfinished = new Set<Promise<unknown>>();
  function followed<T>(work: Promise<T>) {
    unfinished.add(work);
    return work.finally(() => unfinished.delete(work));
  }

  /** pg-boss waits neither for a job that it is just fetching, nor for its own note that one is done. */
  async function drain() {
    while (unfinished.size > 0) {
      await Promise.allSettled(unfinished);
      await setImmediate();
    }
  }

  let stopped = false;
  // A job that outlasts the stop is done again later. Nobody would catch the failure of its note to a closed pool.
  const executeSql = (text: string, values: unknown[]) =>
    stopped ? new Promise<never>(() => {}) : followed(pool.query(text, values));

  const boss = new PgBoss({ db: { executeSql } });
  boss.on('error', (error) => log.error({ err: error }, 'The job queue failed'));
  const workers = new Map<string, string>();

  /** Workers poll. Call this once the transaction has committed, and the job starts without waiting. */
  function wake({ name }: { name: string }) {
    const worker = workers.get(name);
    if (worker) boss.notifyWorker(worker);
  }

  async function serve<S>(services: S, definition: Job<object, S>) {
    const { name, cron } = definition;
    await boss.createQueue(name, { name, ...(cron ? { policy: 'short' } : RETRIES) });
    if (cron) await boss.schedule(name, cron);
    const worker = await boss.work<object>(
      name,
      { pollingIntervalSeconds: cron ? 10 : 2 },
      async ([next]) => {
        try {
          if (next) await followed(definition.run(services, next.data));
        } catch (error) {
          log.error({ err: error, job: name }, 'A job failed');
          throw error;
        } finally {
          // More may be waiting behind this one.
          wake(definition);
        }
      },
    );
    workers.set(name, worker);
  }

  return {
    async start<S>(services: S, definitions: readonly Job<object, S>[]) {
      await boss.start();
      for (const definition of definitions) await serve(services, definition);
    },

    /** Stores the job through `tx`, so that it exists exactly when the change that caused it does. */
    async enqueue<Data extends object>(
      tx: Db,
      definition: Job<Data, never>,
      data: Data,
      options?: { startAfter: Date },
    ) {
      await boss.send(definition.name, data, { ...RETRIES, ...options, db: through(tx) });
    },

    wake,

    async stop() {
      const timeUp = setTimeout(STOP_LIMIT_MS, undefined, { ref: false });
      await boss.stop({ graceful: true, timeout: STOP_LIMIT_MS, close: false });
      await Promise.race([drain(), timeUp]);
      stopped = true;
    },
  };
}

export type Jobs = ReturnType<typeof createJobs>;

/** PGlite has no background processes, so nothing else would ever vacuum it or recycle its log. */
export const embeddedUpkeep = schedule('database-upkeep', '*/15 * * * *', async ({ config, db }) => {
  if (config.databaseUrl) return;
  await sql`vacuum analyze`.execute(db);
  await sql`checkpoint`.execute(db);
});
