import pg from 'pg';
import { pino } from 'pino';
import { expect, inject, onTestFinished, test } from 'vitest';
import { createDatabase } from '../../../../test/support/postgres.ts';
import { createJobs, job } from './jobs.ts';

const { serverUrl } = inject('database');

test.runIf(serverUrl)(
  'a job that is being fetched as the server stops is done, and noted as done',
  async () => {
    const pool = new pg.Pool({ connectionString: await createDatabase(serverUrl!) });
    onTestFinished(() => pool.end());
    let stopped: Promise<void> | undefined;

    async function query(text: string, values: unknown[]) {
      const result = await pool.query(text, values);
      if (result.rows?.[0]?.data?.last) {
        stopped = jobs.stop();
        await pool.query('select pg_sleep(0.5)');
      }
      return result;
    }
    const jobs = createJobs({ query } as any, pino({ level: 'silent' }));
    await jobs.start({} as any, [job('work', async () => {})]);
    await pool.query(`insert into pgboss.job (name, data) values ('work', '{"last": true}')`);
    jobs.wake({ name: 'work' });

    await expect.poll(() => stopped !== undefined).toBe(true);
    await stopped;
    const { rows } = await pool.query(`select state from pgboss.job where name = 'work'`);
    expect(rows).toEqual([{ state: 'completed' }]);
  },
);
