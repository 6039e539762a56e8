// A backup is a folder of archives, and a description that is written last.
import { createHash } from 'node:crypto';
import { createReadStream, createWriteStream } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { z } from 'zod';
import { DEFAULT_HOST } from '../../contract/hosts/hosting.ts';
import { writeDurably } from '../../os/durable-file.ts';
import { ignoring } from '../../os/errors.ts';
import { version } from '../../os/package-root.ts';
import { FURTHER_HOST_NAME } from '../../server/platform/config.ts';
import { assertKnownMigrations, MIGRATION_NAMES } from '../../server/platform/database/migrate.ts';
import { CommandError } from '../exit-codes.ts';

const FORMAT = 1;
const DESCRIPTION = 'backup.json';

export const SERVER_ARCHIVE = 'server.tar.gz';
export const disksArchiveOf = (host: string) =>
  host === DEFAULT_HOST ? 'disks.tar.gz' : `disks-${host}.tar.gz`;

const sum = z.object({ bytes: z.int(), sha256: z.string() });

const description = z.object({
  format: z.literal(FORMAT),
  version: z.string(),
  takenAt: z.iso.datetime(),
  architecture: z.string(),
  migrations: z.array(z.string()),
  server: sum,
  disks: sum.optional(),
  /** By host. A name becomes a folder's. */
  furtherDisks: z.record(z.string().regex(FURTHER_HOST_NAME), sum).optional(),
});

type Description = z.output<typeof description>;
type Sum = z.output<typeof sum>;

function summing() {
  const hash = createHash('sha256');
  let bytes = 0;
  return {
    add(chunk: Buffer) {
      hash.update(chunk);
      bytes += chunk.length;
    },
    sum: (): Sum => ({ bytes, sha256: hash.digest('hex') }),
  };
}

export async function writeArchive(folder: string, name: string, content: AsyncIterable<Buffer>) {
  const tally = summing();
  async function* counted(chunks: AsyncIterable<Buffer>) {
    for await (const chunk of chunks) {
      tally.add(chunk);
      yield chunk;
    }
  }
  await pipeline(content, counted, createWriteStream(join(folder, name), { mode: 0o600, flush: true }));
  return tally.sum();
}

export function describeBackup(folder: string, takenAt: string, server: Sum, byHost: Record<string, Sum>) {
  const { [DEFAULT_HOST]: disks, ...furtherDisks } = byHost;
  const taken = { takenAt, server, disks, furtherDisks };
  const ours = { format: FORMAT, version, architecture: process.arch, migrations: MIGRATION_NAMES } as const;
  return writeDurably(
    join(folder, DESCRIPTION),
    JSON.stringify({ ...ours, ...taken } satisfies Description, undefined, 2),
  );
}

const refused = (message: string) => new CommandError('badInput', message);

async function readDescription(folder: string) {
  const text = await readFile(join(folder, DESCRIPTION), 'utf8').catch(ignoring('ENOENT', 'ENOTDIR'));
  if (text === undefined) throw refused(`${folder} is not a finished backup: it has no ${DESCRIPTION}.`);
  const damaged = refused(`This backup is damaged: ${DESCRIPTION} cannot be read.`);
  let stored: unknown;
  try {
    stored = JSON.parse(text.trim());
  } catch {
    throw damaged;
  }
  if (z.object({ format: z.int().gt(FORMAT) }).safeParse(stored).success)
    throw refused('This backup is from a newer Tiltyard. Upgrade to restore it.');
  const { data } = description.safeParse(stored);
  if (!data) throw damaged;
  return data;
}

/** Reads a backup through, and gives its description if it is whole and this version can restore it. */
export async function checkBackup(folder: string) {
  const found = await readDescription(folder);
  assertKnownMigrations('This backup', found.migrations);
  const disks = Object.entries({
    ...(found.disks && { [DEFAULT_HOST]: found.disks }),
    ...found.furtherDisks,
  });
  const archives = disks.map(([host, expected]) => ({ name: disksArchiveOf(host), expected }));
  for (const { name, expected } of [{ name: SERVER_ARCHIVE, expected: found.server }, ...archives]) {
    const tally = summing();
    try {
      for await (const chunk of createReadStream(join(folder, name))) tally.add(chunk as Buffer);
    } catch (error) {
      ignoring('ENOENT')(error);
      throw refused(`This backup is damaged: ${name} is missing.`);
    }
    const { bytes, sha256 } = tally.sum();
    if (bytes < expected.bytes)
      throw refused(`This backup is damaged: ${name} has ${bytes} of its ${expected.bytes} bytes.`);
    if (sha256 !== expected.sha256)
      throw refused(`This backup is damaged: ${name} has changed since it was written.`);
  }
  return { ...found, hosts: disks.map(([host]) => host) };
}
