import { readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pino } from 'pino';
import { describe, expect, inject, onTestFinished, test } from 'vitest';
import { putBlankDatabase } from '../../../../test/support/blank-database.ts';
import { createDatabase } from '../../../../test/support/postgres.ts';
import { scratchFolder } from '../../../../test/support/scratch.ts';
import type { Db } from './database.ts';
import { openOwnDatabase } from './own-database.ts';

const { serverUrl, blankUrl } = inject('database');

describe.runIf(serverUrl)('a data folder keeps to its database', () => {
  test('it moves into an empty PostgreSQL, and is opened with no other afterwards', async () => {
    const data = await scratchFolder('server');
    onTestFinished(() => rmSync(data, { recursive: true }));
    await putBlankDatabase(data);
    const folder = join(data, 'server');
    async function withDatabase(url: string | undefined, work: (db: Db) => Promise<unknown>) {
      const { db, close } = await openOwnDatabase(folder, url, pino({ level: 'silent' }));
      return work(db).finally(close);
    }
    const read = (db: Db) => db.selectFrom('installationSettings').select('egressAllowed').execute();

    const egressAllowed = ['192.0.2.0/24'];
    await withDatabase(undefined, (db) =>
      db.updateTable('installationSettings').set({ egressAllowed }).execute(),
    );
    writeFileSync(join(folder, 'secret.key'), 'a key');
    const anothers = await createDatabase(serverUrl!, blankUrl);
    await expect(withDatabase(anothers, read)).rejects.toThrow('belongs to another');
    expect(readdirSync(folder)).toContain('db');

    const own = await createDatabase(serverUrl!);
    expect(await withDatabase(own, read)).toEqual([{ egressAllowed }]);

    await expect(withDatabase(undefined, read)).rejects.toThrow('is on PostgreSQL');
    await expect(withDatabase(await createDatabase(serverUrl!), read)).rejects.toThrow('is empty');
    expect(await withDatabase(own, read)).toEqual([{ egressAllowed }]);
  });
});
