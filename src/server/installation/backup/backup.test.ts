import { cp, mkdir, readdir, readFile, rm, truncate, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { sql } from 'kysely';
import { afterAll, beforeAll, describe, expect, inject, onTestFinished, test } from 'vitest';
import { documentsOf } from '../../../../test/support/documents.ts';
import { anEvent } from '../../../../test/support/events.ts';
import { createDatabase } from '../../../../test/support/postgres.ts';
import { blankRange } from '../../../../test/support/ranges.ts';
import { freePort, scratchFolder } from '../../../../test/support/scratch.ts';
import { useTestServer } from '../../../../test/support/server.ts';
import { restoreBackup } from '../../../cli/backup/restore.ts';
import { takeBackup } from '../../../cli/backup/take.ts';
import { createClient } from '../../../contract/client.ts';
import { getScores, submitFlag } from '../../../contract/exercises/scoring/endpoints.ts';
import { deleteRange } from '../../../contract/ranges/lifecycle/endpoints.ts';
import { connect, type Db } from '../../platform/database/database.ts';
import { atOneInstant, dump, load } from '../../platform/database/dump.ts';
import { waitingJobs } from '../../platform/database/jobs.ts';
import { appliedMigrations, migrate, MIGRATION_NAMES } from '../../platform/database/migrate.ts';
import { moveDatabase } from '../../platform/database/own-database.ts';
import { sendMail } from '../../platform/mail/mail.ts';
import { startServer } from '../../server.ts';

const server = useTestServer();
const { serverUrl } = inject('database');
const quietly = () => {};
const ODD = 'a "quote", (brackets), a \\ and\na line 🏴';

let scratch: string;
let backup: string;
let event: Awaited<ReturnType<typeof anEvent>>;
let team: Awaited<ReturnType<typeof event.addTeam>>;
let documentId: string;
let contents: Awaited<ReturnType<typeof contentsOf>>;

const newDatabase = async () => (serverUrl ? createDatabase(serverUrl) : undefined);
const newFolder = () => join(scratch, crypto.randomUUID());

/** Every row of every table, by another way than a dump takes. */
async function contentsOf(db: Db) {
  const { rows: tables } = await sql<{ name: string }>`
    select table_name as name from information_schema.tables
    where table_schema = 'public' and table_type = 'BASE TABLE' and table_name <> 'migrations'
  `.execute(db);
  const found: Record<string, string[]> = {};
  await db.transaction().execute(async (tx) => {
    await sql`set local timezone = 'UTC'`.execute(tx);
    for (const { name } of tables) {
      const { rows } = await sql<{
        row: string;
      }>`select to_jsonb(each)::text as row from ${sql.id(name)} each`.execute(tx);
      found[name] = rows.map(({ row }) => row).toSorted();
    }
  });
  return found;
}

async function opened(data: string, url: string | undefined) {
  const database = await connect({ url, embeddedFolder: join(data, 'server/db') }, server.services.log);
  return { ...database, [Symbol.asyncDispose]: database.close };
}

beforeAll(async () => {
  scratch = await scratchFolder('backups');
  backup = newFolder();
  event = await anEvent(server);
  team = await event.addTeam('Blue');
  await event.addTeam('Red');
  await event.update({ description: ODD });
  await team.submit('flag{foothold}');
  await team.submit(ODD);
  documentId = await documentsOf(event.manager.call, { eventId: event.eventId }).upload(ODD);
  const { db, jobs, config } = server.services;
  await sql`insert into wrong_guesses (team_id, text, guessed_at)
    select ${team.teamId}, repeat('x', 3000), now() from generate_series(1, 450)`.execute(db);
  await jobs.enqueue(db, sendMail, { sealed: 'later' }, { startAfter: new Date('2100-01-01') });
  await takeBackup(config.data, backup, quietly);
  // A restore changes this one value.
  await db
    .updateTable('installationSettings')
    .set({ paused: ['mail'] })
    .execute();
  contents = await contentsOf(db);
});

afterAll(() => rm(scratch, { recursive: true }));

test('a backup comes back row for row, with its waiting jobs, files and keys, and play goes on', async () => {
  const target = { data: newFolder(), databaseUrl: await newDatabase() };
  await restoreBackup(backup, target, quietly);
  {
    await using restored = await opened(target.data, target.databaseUrl);
    expect(await contentsOf(restored.db)).toEqual(contents);
    expect(await waitingJobs(restored.db)).toMatchObject([
      { name: sendMail.name, data: { sealed: 'later' }, startAfter: expect.stringMatching(/^(2100|2099)/) },
    ]);
    await expect(
      sql`delete from organisations; insert into memberships values ('a', 'b')`.execute(restored.db),
    ).rejects.toThrow('foreign key');
  }

  const port = await freePort();
  const url = `http://127.0.0.1:${port}`;
  const { config, log } = server.services;
  onTestFinished(
    (await startServer({ config: { ...config, ...target, port, url }, providers: [], log })).stop,
  );
  const [player, manager] = [team, event.manager].map(({ token }) => createClient({ baseUrl: url, token }));
  const { eventId } = event;
  expect(await player!(getScores, { eventId })).toEqual(await team.scores());
  expect(await documentsOf(manager!, { eventId }).read(documentId)).toBe(ODD);
  expect(await player!(submitFlag, { eventId, flag: 'flag{root}' })).toMatchObject({ FlagStatus: 'new' });
  expect(await player!(submitFlag, { eventId, flag: 'wrong' })).toMatchObject({ FlagStatus: 'incorrect' });
});

test.runIf(serverUrl)(
  'it restores into the embedded database too, which then moves into PostgreSQL',
  async () => {
    const [data, url] = [newFolder(), (await newDatabase())!];
    await restoreBackup(backup, { data, databaseUrl: undefined }, quietly);
    await moveDatabase({ embeddedFolder: join(data, 'server/db'), url }, server.services.log);
    await using moved = await opened(data, url);
    expect(await contentsOf(moved.db)).toEqual(contents);
  },
);

test('a dump from an older version is migrated as it is loaded', async () => {
  await using older = await opened(newFolder(), await newDatabase());
  await using newer = await opened(newFolder(), await newDatabase());
  await older.db.transaction().execute((tx) => migrate(tx, MIGRATION_NAMES.slice(0, 2)));
  await sql`create schema pgboss; create table pgboss.schedule (name text);
    create table pgboss.job (name text, data jsonb, start_after timestamptz, created_on timestamptz, state text);
    insert into organisations (id, name, product) values ('old', 'Old', 'enterprise')`.execute(older.db);

  await atOneInstant(older.db, (tx) => load(newer, dump(tx)));
  expect(await newer.db.transaction().execute(appliedMigrations)).toEqual(MIGRATION_NAMES);
  expect(
    await newer.db.selectFrom('organisations').select(['id', 'fullSnapshotLimit']).orderBy('id').execute(),
  ).toEqual([
    { id: 'old', fullSnapshotLimit: 5 },
    { id: 'public', fullSnapshotLimit: 5 },
  ]);
});

describe('a restore is refused, and leaves the folder empty,', () => {
  const described = (changes: object) => async (folder: string) => {
    const path = join(folder, 'backup.json');
    await writeFile(path, JSON.stringify({ ...JSON.parse(await readFile(path, 'utf8')), ...changes }));
  };
  const cases: [string, (folder: string) => Promise<void>, string][] = [
    ['cut short', (folder) => truncate(join(folder, 'server.tar.gz'), 100), 'server.tar.gz has 100 of its'],
    ['changed', (folder) => writeFile(join(folder, 'server.tar.gz'), 'x', { flag: 'r+' }), 'has changed'],
    ['without an archive', (folder) => rm(join(folder, 'server.tar.gz')), 'server.tar.gz is missing'],
    ['unfinished', (folder) => rm(join(folder, 'backup.json')), 'is not a finished backup'],
    ['garbled', (folder) => truncate(join(folder, 'backup.json'), 9), 'backup.json cannot be read'],
    ['of a newer format', described({ format: 2 }), 'from a newer Tiltyard'],
    ['with newer tables', described({ migrations: ['future'] }), 'from a newer Tiltyard'],
  ];
  test.each(cases)('for a backup that is %s', async (_, spoil, message) => {
    const [spoilt, data] = [newFolder(), newFolder()];
    await cp(backup, spoilt, { recursive: true });
    await spoil(spoilt);
    await expect(restoreBackup(spoilt, { data, databaseUrl: undefined }, quietly)).rejects.toThrow(message);
    expect(await readdir(data)).toEqual([]);
  });

  test.runIf(serverUrl)('for a database that holds something', async () => {
    const target = { data: newFolder(), databaseUrl: await newDatabase() };
    {
      await using other = await opened(target.data, target.databaseUrl);
      await sql`create table theirs ()`.execute(other.db);
    }
    await expect(restoreBackup(backup, target, quietly)).rejects.toThrow('is not empty');
    expect(await readdir(target.data)).toEqual([]);
  });
});

test('nothing is overwritten, and no half of a backup is left', async () => {
  const { config } = server.services;
  await expect(restoreBackup(backup, config, quietly)).rejects.toThrow('is not empty');
  await expect(takeBackup(config.data, backup, quietly)).rejects.toThrow('Give each backup a new folder');

  const folder = newFolder();
  await mkdir(folder);
  await expect(takeBackup(folder, join(folder, 'new'), quietly)).rejects.toThrow('No server is running');
  const { VpcId } = await blankRange(event.manager.call).then(async (range) => (await range.add(), range));
  await expect(takeBackup(config.data, join(folder, 'new'), quietly)).rejects.toThrow('disks cannot be read');
  expect(await readdir(folder)).toEqual([]);
  await event.manager.call(deleteRange, { vpcId: VpcId });
});
