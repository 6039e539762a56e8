import { rm } from 'node:fs/promises';
import { sql } from 'kysely';
import { pino } from 'pino';
import { expect, onTestFinished, test } from 'vitest';
import { scratchFolder } from '../../../../test/support/scratch.ts';
import { connect } from './database.ts';

test('the embedded database goes on after a failed query has cost the pool its connection', async () => {
  const embeddedFolder = await scratchFolder('database');
  const { db, pool, close } = await connect({ url: undefined, embeddedFolder }, pino({ enabled: false }));
  onTestFinished(() => close().finally(() => rm(embeddedFolder, { recursive: true })));
  const ask = async () => (await sql`select ${1}::int as one`.execute(db)).rows;

  expect(await ask()).toEqual([{ one: 1 }]);
  await expect(pool.query('begin; select 1 / 0')).rejects.toThrow('division by zero');
  expect(await ask()).toEqual([{ one: 1 }]);
});
