// The distribution's PostgreSQL. A database is filled under a draft's name, so the real one is never dropped.
import { randomBytes } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdtemp, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { run } from '../../os/run.ts';
import { waitUntil } from '../../os/wait.ts';
import { assertKnownFormat, serverFolderOf } from '../../server/platform/data-folder.ts';
import { ACCOUNT } from './places.ts';
import { systemctl } from './systemd.ts';

export const LEAST_POSTGRES = 15;

const DRAFT = `${ACCOUNT}_draft`;

/** Statements go in on standard input, where no other account can see a password. */
async function psql(input: string) {
  const client = ['psql', '--no-psqlrc', '--quiet', '--no-align', '--tuples-only', '--set=ON_ERROR_STOP=1'];
  const asOwner = ['runuser', '--user=postgres', '--', 'env', '--ignore-environment', 'PATH=/usr/bin:/bin'];
  return (await run([...asOwner, ...client], { input, cwd: '/' })).trim().split('\n');
}

const DATABASES = 'select datname from pg_database;';

/** Its version and its databases are known only while it runs. */
export async function surveyPostgres(): Promise<{
  installed: boolean;
  version?: number;
  databases?: string[];
}> {
  if (!existsSync('/usr/bin/pg_ctlcluster') || !existsSync('/etc/postgresql')) return { installed: false };
  return psql(`show server_version_num; ${DATABASES}`).then(
    ([version, ...databases]) => ({
      installed: true,
      version: Math.floor(Number(version) / 10_000),
      databases,
    }),
    () => ({ installed: true }),
  );
}

export async function startPostgres() {
  await systemctl('enable', 'postgresql');
  // The unit only stands for its clusters, and stays active when they have stopped.
  await systemctl('restart', 'postgresql');
  if (!(await waitUntil(async () => (await surveyPostgres()).version !== undefined, 60_000)))
    throw new Error('PostgreSQL does not answer. `pg_lsclusters` shows its clusters and their logs');
}

/** Opening an embedded database writes to it, and as root. So a copy is opened. */
async function copyEmbedded(trial: string, url: string) {
  await assertKnownFormat(trial);
  const [{ pino }, { moveDatabase }] = await Promise.all([
    import('pino'),
    import('../../server/platform/database/own-database.ts'),
  ]);
  const scratch = await mkdtemp('/var/tmp/tiltyard-setup-');
  try {
    await run([
      'cp',
      '--recursive',
      '--reflink=auto',
      `${join(serverFolderOf(trial), 'db')}/.`,
      join(scratch, 'db'),
    ]);
    await moveDatabase({ embeddedFolder: join(scratch, 'db'), url }, pino({ level: 'silent' }));
  } finally {
    await rm(scratch, { recursive: true });
  }
}

/** Gives the address that the draft will have once it is adopted. */
export async function draftDatabase(trial: string | undefined) {
  // The plan could not know these two if PostgreSQL was not running then.
  const { version = 0, databases } = await surveyPostgres();
  if (version < LEAST_POSTGRES)
    throw new Error(`Tiltyard needs PostgreSQL ${LEAST_POSTGRES}, and this is ${version}`);
  if (databases?.includes(ACCOUNT)) throw new Error(`PostgreSQL has a database "${ACCOUNT}" already`);

  const password = randomBytes(24).toString('hex');
  // A cluster that was installed with no locale set would otherwise hand down SQL_ASCII.
  const [port] = await psql(`
    drop database if exists ${DRAFT} with (force);
    select 'create role ${ACCOUNT}' where not exists (select from pg_roles where rolname = '${ACCOUNT}') \\gexec
    alter role ${ACCOUNT} login password '${password}';
    create database ${DRAFT} owner ${ACCOUNT} template template0 encoding 'UTF8' locale 'C.UTF-8';
    revoke all on database ${DRAFT} from public;
    show port;`);
  const server = `postgres://${ACCOUNT}:${password}@127.0.0.1:${port}`;
  if (trial) await copyEmbedded(trial, `${server}/${DRAFT}`);
  return `${server}/${ACCOUNT}`;
}

export async function adoptDatabase() {
  const databases = await psql(DATABASES);
  if (databases.includes(ACCOUNT)) return;
  if (!databases.includes(DRAFT))
    throw new Error(`The database "${ACCOUNT}" is gone from PostgreSQL. Restore a backup`);
  await psql(`alter database ${DRAFT} rename to ${ACCOUNT};`);
}
