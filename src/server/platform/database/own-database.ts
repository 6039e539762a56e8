// A data folder and its database belong together. With any other database the server would take the folder's ranges
// and files for leftovers, and remove them.
import { existsSync } from 'node:fs';
import { readFile, rename } from 'node:fs/promises';
import { join } from 'node:path';
import type { Logger } from 'pino';
import { syncFolder, writeDurably } from '../../../os/durable-file.ts';
import { ignoring } from '../../../os/errors.ts';
import { StartError } from '../start-error.ts';
import { connect, type Location } from './database.ts';
import { atOneInstant, dump, isEmpty, load } from './dump.ts';
import { migrate } from './migrate.ts';

/** Copies the embedded database of a stopped server into an empty one, and leaves it as it was. */
async function copyEmbedded(embeddedFolder: string, to: Parameters<typeof load>[0], log: Logger) {
  const from = await connect({ url: undefined, embeddedFolder }, log);
  await atOneInstant(from.db, (tx) => load(to, dump(tx))).finally(from.close);
}

export async function moveDatabase(location: Location & { url: string }, log: Logger) {
  const to = await connect(location, log);
  await copyEmbedded(location.embeddedFolder, to, log).finally(to.close);
}

const START_AFRESH = 'or set another TILTYARD_DATA for a new installation.';

/** Opens the folder's database and brings it up to this version. An empty one on PostgreSQL takes over the embedded one. */
export async function openOwnDatabase(folder: string, url: string | undefined, log: Logger) {
  const [embeddedFolder, idFile] = [join(folder, 'db'), join(folder, 'database-id')];
  const hasEmbedded = existsSync(embeddedFolder);
  const isInUse = existsSync(join(folder, 'secret.key'));
  if (!url && isInUse && !hasEmbedded)
    throw new StartError(
      `The database of ${folder} is on PostgreSQL. Set DATABASE_URL as before, ${START_AFRESH}`,
    );
  const notItsOwn = (which: string) =>
    new StartError(`${which}, and ${folder} belongs to another. Set DATABASE_URL as before, ${START_AFRESH}`);

  const knownId = await readFile(idFile, 'utf8').catch(ignoring('ENOENT'));
  const database = await connect({ url, embeddedFolder }, log);
  try {
    if (url && isInUse && (await isEmpty(database.db))) {
      if (!hasEmbedded) throw notItsOwn('The database in DATABASE_URL is empty');
      log.info('Moving the embedded database into PostgreSQL');
      await copyEmbedded(embeddedFolder, database, log);
    }
    const id = await database.db.transaction().execute(async (tx) => {
      await migrate(tx);
      const { databaseId } = await tx
        .selectFrom('installationSettings')
        .select('databaseId')
        .executeTakeFirstOrThrow();
      if (knownId && databaseId !== knownId) throw notItsOwn('The database holds one installation');
      return databaseId;
    });
    if (!knownId) await writeDurably(idFile, id);
    if (url && hasEmbedded) {
      // It is out of date from here on, and must not be opened by a start that lacks DATABASE_URL.
      await rename(embeddedFolder, join(folder, `db.replaced-${Date.now()}`));
      await syncFolder(folder);
    }
  } catch (error) {
    await database.close();
    throw error;
  }
  return database;
}
