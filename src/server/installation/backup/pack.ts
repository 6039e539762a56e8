// The server's part of a backup: its key, a dump of the database, and the files that the dump names.
import { once } from 'node:events';
import { createReadStream, createWriteStream } from 'node:fs';
import { link, mkdir, open, readdir, rm, stat } from 'node:fs/promises';
import { createServer } from 'node:http';
import { join } from 'node:path';
import type { Writable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { sql } from 'kysely';
import pLimit from 'p-limit';
import { pack } from 'tar-stream';
import { ignoring, messageOf } from '../../../os/errors.ts';
import type { ExerciseServices } from '../../exercises/services.ts';
import { hostHas } from '../../hosts/registry/hosts.ts';
import type { Tx } from '../../platform/database/database.ts';
import { atOneInstant, dump } from '../../platform/database/dump.ts';
import type { Feature } from '../../platform/http/routes.ts';

export const MEMBERS = { key: 'secret.key', dump: 'database.jsonl', files: 'files' };

interface InventoriedSystem {
  id: string;
  name: string;
  diskGeneration: number;
  /** Its disk has been made, and is not about to go. */
  hasDisk: boolean;
}

/** What the dump expects to find on one host's disks. */
export interface Inventory {
  host: string;
  ranges: { rangeId: string; name: string; systems: InventoriedSystem[] }[];
  diskIds: string[];
}

async function inventoryOf(tx: Tx, host: string): Promise<Inventory> {
  // Its disk is copied later, when the script may have run. Without one it launches afresh, and the script runs once.
  const awaitsScript = sql<boolean>`not launched and not systems.settled and exists (
    select from launch_scripts where system_id = systems.id and status = 'pending'
  )`;
  const systems = sql<InventoriedSystem[]>`json_agg(json_build_object(
    'id', systems.id, 'name', systems.name, 'diskGeneration', disk_generation,
    'hasDisk', launched and systems.settled and systems.failure is null and not deleted and deletion is null
  ))`;
  const ranges = await tx
    .selectFrom('ranges')
    .innerJoin('systems', 'systems.rangeId', 'ranges.id')
    .select(['rangeId', 'ranges.name', systems.as('systems')])
    .where((row) => row.and({ host, adminBox: false }))
    .where((row) => row.not(row.parens(awaitsScript)))
    .groupBy(['rangeId', 'ranges.name'])
    .execute();
  const disks = await tx.selectFrom('savedDisks').select('id').where('host', '=', host).execute();
  return { host, ranges, diskIds: disks.map(({ id }) => id) };
}

async function inventoriesOf(tx: Tx) {
  const inventories = [];
  for (const { id } of await tx.selectFrom('hosts').select('id').where(hostHas('InBackup')).execute())
    inventories.push(await inventoryOf(tx, id));
  return inventories.filter(({ ranges, diskIds }) => ranges.length + diskIds.length > 0);
}

async function* inBlocks(lines: AsyncIterable<string>) {
  let block = '';
  for await (const line of lines) {
    block += `${line}\n`;
    if (block.length < 65_536) continue;
    yield block;
    block = '';
  }
  yield block;
}

/** Gathers it all in `draft`, so that the database waits for no slow reader. */
async function gather({ db, folder }: ExerciseServices, draft: string) {
  await mkdir(join(draft, MEMBERS.files), { recursive: true });
  const keep = (name: string) =>
    link(join(folder, name), join(draft, name)).catch(ignoring('EEXIST', 'ENOENT'));
  // Files never change, so a second link keeps one whatever is deleted meanwhile.
  const keepFiles = async () => {
    for (const id of await readdir(join(folder, MEMBERS.files))) await keep(join(MEMBERS.files, id));
  };

  await keep(MEMBERS.key);
  await keepFiles();
  const { inventory, files } = await atOneInstant(db, async (tx) => {
    const found = {
      inventory: await inventoriesOf(tx),
      files: await tx.selectFrom('storedFiles').select('id').execute(),
    };
    await pipeline(inBlocks(dump(tx)), createWriteStream(join(draft, MEMBERS.dump)));
    return found;
  });
  await keepFiles();
  return { inventory, names: [MEMBERS.key, MEMBERS.dump, ...files.map(({ id }) => join(MEMBERS.files, id))] };
}

async function writeArchive(folder: string, names: string[], out: Writable) {
  const archive = pack();
  async function fill() {
    for (const name of names) {
      const { size } = await stat(join(folder, name));
      await pipeline(createReadStream(join(folder, name)), archive.entry({ name, size, mode: 0o600 }));
    }
    archive.finalize();
  }
  await Promise.all([pipeline(archive, out), fill().catch((error: Error) => archive.destroy(error))]);
}

const removeDraft = (folder: string) => rm(join(folder, 'backup'), { recursive: true, force: true });

/** Writes one line of JSON, each host's inventory, and then a tar archive. */
async function packServer(services: ExerciseServices, out: Writable) {
  const draft = join(services.folder, 'backup');
  try {
    const { inventory, names } = await gather(services, draft);
    out.write(`${JSON.stringify(inventory)}\n`);
    await writeArchive(draft, names, out);
  } finally {
    await removeDraft(services.folder);
  }
}

/** A socket's path may have only about 100 bytes, so it is named through its open folder where that can be done. */
export async function openSocketFolder(folder: string) {
  const handle = await open(folder, 'r');
  const base = process.platform === 'linux' ? `/proc/self/fd/${handle.fd}` : folder;
  return { socketPath: join(base, 'backup.sock'), [Symbol.asyncDispose]: () => handle.close() };
}

async function serve(services: ExerciseServices, stopping: AbortSignal) {
  const oneAtATime = pLimit(1);
  const server = createServer((_request, response) => {
    oneAtATime(() => packServer(services, response)).catch((error: unknown) => {
      services.log.error({ err: error }, 'A backup failed');
      if (response.headersSent) response.destroy();
      else response.writeHead(500).end(messageOf(error));
    });
  });

  await using folder = await openSocketFolder(services.folder);
  await Promise.all([rm(folder.socketPath, { force: true }), removeDraft(services.folder)]);
  await once(server.listen(folder.socketPath), 'listening');
  if (!stopping.aborted) await once(stopping, 'abort');
  server.close().closeAllConnections();
  await oneAtATime(() => undefined);
}

/** A backup holds every secret, so it is given out on a socket inside the data folder, and never on the network. */
export const backup: Feature<ExerciseServices> = {
  routes: [],
  background: (services, stopping) =>
    serve(services, stopping).catch((error: unknown) =>
      services.log.error({ err: error }, 'Backups cannot be taken'),
    ),
};
