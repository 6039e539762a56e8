import { execFile } from 'node:child_process';
import { mkdir, readdir, rm, writeFile } from 'node:fs/promises';
import { promisify } from 'node:util';
import { sql } from 'kysely';
import { describe, expect, inject, test } from 'vitest';
import { scratchFolder } from '../../../../test/support/scratch.ts';
import { newDataFolder, useTestServer } from '../../../../test/support/server.ts';
import { serve } from '../../../cli/serve.ts';
import { packagePath } from '../../../os/package-root.ts';
import { startServer } from '../../server.ts';
import { openEmbedded } from './embedded.ts';
import { embeddedUpkeep } from './jobs.ts';

const server = useTestServer();

const secondServer = (changes: object) => {
  const { config, log } = server.services;
  return startServer({ config: { ...config, ...changes }, providers: [], log });
};

describe.runIf(inject('database').blankFolder)('the embedded database', () => {
  test('syncs every commit to disk, and nothing for a read', async () => {
    const folder = await newDataFolder();
    const { pool, syncCount, close } = await openEmbedded(`${folder}/server/db`);
    await pool.query('create table notes (text text)');

    const before = syncCount();
    for (let n = 0; n < 20; n += 1) await pool.query('insert into notes values ($1)', [n]);
    expect(syncCount() - before).toBeGreaterThanOrEqual(20);

    const written = syncCount();
    await pool.query('select * from notes');
    expect(syncCount()).toBe(written);
    await close();
    await rm(folder, { recursive: true });
  });

  test('keeps none of the rows that it has returned', async () => {
    const folder = await newDataFolder();
    const readThreeHeapsFull = `
      const { openEmbedded } = await import('${packagePath('dist/server/platform/database/embedded.js')}');
      const { pool, close } = await openEmbedded('${folder}/server/db');
      let bytes = 0;
      for (let n = 0; n < 300; n += 1) {
        const { rows } = await pool.query("select repeat('x', 10000) as text from generate_series(1, 100)");
        for (const { text } of rows) bytes += text.length;
      }
      await close();
      console.log(bytes);`;
    await writeFile(`${folder}/read.mjs`, readThreeHeapsFull);
    const { stdout } = await promisify(execFile)(process.execPath, [
      '--max-old-space-size=100',
      `${folder}/read.mjs`,
    ]);
    expect(stdout).toBe('300000000\n');
    await rm(folder, { recursive: true });
  });

  test('starts again after a panic, as on a full disk, with all that it had acknowledged', async () => {
    const folder = await newDataFolder();
    const { pool, close } = await openEmbedded(`${folder}/server/db`);
    await pool.query("create table notes as select 'kept' as text");
    // A checkpoint panics if it cannot write this file.
    const obstacle = `${folder}/server/db/pg_logical/replorigin_checkpoint.tmp`;
    await mkdir(obstacle);
    await expect(pool.query('checkpoint')).rejects.toThrow('The embedded database has stopped');
    await rm(obstacle, { recursive: true });
    expect((await pool.query('select * from notes')).rows).toEqual([{ text: 'kept' }]);
    await close();
    await rm(folder, { recursive: true });
  });

  test('leaves the event loop free while it works', async () => {
    let turns = 0;
    const timer = setInterval(() => (turns += 1), 1);
    await sql`select count(*) from generate_series(1, 2000000)`.execute(server.services.db);
    clearInterval(timer);
    expect(turns).toBeGreaterThan(1);
  });

  test('is vacuumed by our own schedule', async () => {
    const { db } = server.services;
    await sql`create table churn as select generate_series(1, 5000) n; delete from churn`.execute(db);
    await embeddedUpkeep.run(server.services, {});
    const { rows } = await sql<{ size: string }>`select pg_relation_size('churn') as size`.execute(db);
    expect(rows).toEqual([{ size: '0' }]);
  });
});

test('a query that fails leaves its connection in step with the next', async () => {
  const { db } = server.services;
  await expect(sql`select 1 / ${0}::int`.execute(db)).rejects.toMatchObject({ code: '22012' });
  const answers = await Promise.all(
    [1, 2, 3].map((n) => sql<{ n: number }>`select ${n}::int as n`.execute(db)),
  );
  expect(answers.map(({ rows }) => rows[0]!.n)).toEqual([1, 2, 3]);
});

test('a second server on the same data folder refuses to start', async () => {
  await expect(secondServer({})).rejects.toThrow('Another Tiltyard server is using');
});

test.runIf(inject('database').serverUrl)(
  'a second server on the same PostgreSQL database refuses to start',
  async () => {
    const data = await newDataFolder();
    await expect(secondServer({ data })).rejects.toThrow('Another Tiltyard server is using this database');
    await rm(data, { recursive: true });
  },
);

test('a database from a newer version is refused', async () => {
  await sql`insert into migrations (name) values ('future')`.execute(server.services.db);
  await expect(server.restart()).rejects.toThrow('from a newer Tiltyard');
});

test.each([{ format: 2 }, { format: 1, migrations: ['future'] }])(
  'a data folder that a newer version stamped with %j is refused untouched',
  async (stamp) => {
    const data = await scratchFolder('newer');
    await mkdir(`${data}/server`);
    await writeFile(`${data}/server/format`, JSON.stringify(stamp));
    const config = { ...server.services.config, data, cache: `${data}/cache` };
    await expect(serve(config)).rejects.toThrow('from a newer Tiltyard');
    await expect(secondServer({ data })).rejects.toThrow('from a newer Tiltyard');
    expect(await readdir(data, { recursive: true })).toEqual(['server', 'server/format']);
    await rm(data, { recursive: true });
  },
);
