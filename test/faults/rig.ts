import pg from 'pg';
import { startInstallation } from '../support/installation.ts';
import { startPostgres } from '../support/postgres.ts';
import { mountSmallDisk } from '../support/small-disk.ts';

export const DATABASES = ['the embedded database', 'PostgreSQL'] as const;
export type Database = (typeof DATABASES)[number];

/** An installation to break. Its data folder and its database share one small disk. */
export async function startRig(database: Database) {
  const undoing: (() => Promise<unknown>)[] = [];
  async function remove() {
    const failures: unknown[] = [];
    for (const undo of undoing.splice(0)) await undo().catch((error: unknown) => failures.push(error));
    if (failures.length > 0) throw new AggregateError(failures, 'The installation was not removed');
  }

  try {
    const disk = await mountSmallDisk();
    undoing.unshift(disk.remove);
    const postgres = database === 'PostgreSQL' ? await startPostgres({ within: disk.root }) : undefined;
    if (postgres) undoing.unshift(() => postgres.stop());
    const installation = await startInstallation({
      TILTYARD_DATA: disk.data,
      DATABASE_URL: postgres?.url ?? '',
    });
    undoing.unshift(installation.remove, disk.makeRoom);
    await installation.hostReady();

    /** Nothing outside the server can read the embedded database, so on that it finds no rows. */
    async function queryPostgres(text: string) {
      if (!postgres) return [];
      const client = new pg.Client(postgres.url).on('error', () => {});
      await client.connect();
      return (await client.query(text).finally(() => client.end())).rows;
    }
    return { ...installation, disk, postgres, queryPostgres, remove };
  } catch (error) {
    await remove();
    throw error;
  }
}

export type Rig = Awaited<ReturnType<typeof startRig>>;
