import type { Logger } from 'pino';
import { connect, type Location } from './database.ts';
import { atOneInstant, dump, load } from './dump.ts';

/** Copies the embedded database of a stopped server into an empty one, and leaves it as it was. */
export async function copyEmbedded(embeddedFolder: string, to: Parameters<typeof load>[0], log: Logger) {
  const from = await connect({ url: undefined, embeddedFolder }, log);
  await atOneInstant(from.db, (tx) => load(to, dump(tx))).finally(from.close);
}

export async function moveDatabase(location: Location & { url: string }, log: Logger) {
  const to = await connect(location, log);
  await copyEmbedded(location.embeddedFolder, to, log).finally(to.close);
}
