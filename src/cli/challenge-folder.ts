// Packs the ctfcli files of a folder with what they hand out, and leaves the challenges' sources at home.
import { mkdtemp, readdir, readFile, realpath, rm, stat, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { basename, dirname, join, posix, sep } from 'node:path';
import { z } from 'zod';
import { isChallengeFile } from '../contract/exchange/imports/ctfcli.ts';
import { packTar } from '../os/tar.ts';
import { readYaml } from '../server/platform/files/yaml.ts';
import { CommandError } from './exit-codes.ts';

async function* challengeFilesIn(root: string, folder = ''): AsyncGenerator<string> {
  for (const entry of await readdir(join(root, folder), { withFileTypes: true })) {
    const path = posix.join(folder, entry.name);
    if (entry.isDirectory() && !['.git', 'node_modules'].includes(entry.name))
      yield* challengeFilesIn(root, path);
    else if (isChallengeFile(path)) yield path;
  }
}

const withFiles = z.object({ files: z.union([z.string(), z.array(z.string())]) });

/** What is wrong with a file is the server's to say. */
function handoutsOf(path: string, content: Buffer) {
  try {
    const { files } = readYaml(path, content).as(withFiles);
    return [files].flat().map((file) => posix.join(posix.dirname(path), file.trim().replaceAll('\\', '/')));
  } catch {
    return [];
  }
}

async function packed(root: string, challenges: AsyncIterable<string> | string[]) {
  const files = new Map<string, Buffer>();
  async function add(path: string) {
    const real = await realpath(join(root, path)).catch(() => undefined);
    if (!real || !(await stat(real)).isFile()) return undefined;
    // Challenges from someone else's repository must not be able to publish what lies outside it.
    if (!real.startsWith(root + sep)) throw new CommandError('badInput', `${path} leads outside ${root}.`);
    return files.set(path, await readFile(real)).get(path);
  }
  for await (const path of challenges) {
    const content = await add(path);
    for (const handout of content ? handoutsOf(path, content) : []) await add(handout);
  }
  if (files.size === 0) throw new CommandError('badInput', `${root} holds no challenge.yml.`);
  return packTar(Array.from(files, ([path, content]) => ({ path, content })));
}

/** Calls `send` with an archive of a folder or a challenge.yml, and with any other file as it is. */
export async function asOneFile<T>(given: string, send: (path: string) => Promise<T>) {
  const found = await stat(given).catch(() => undefined);
  const isFolder = found?.isDirectory();
  if (!found || (!isFolder && !isChallengeFile(given))) return send(given);

  const root = await realpath(isFolder ? given : dirname(given));
  const archive = await packed(root, isFolder ? challengeFilesIn(root) : [basename(given)]);
  const scratch = await mkdtemp(join(tmpdir(), 'tiltyard-import-'));
  try {
    const path = join(scratch, `${basename(root)}.tar`);
    await writeFile(path, archive);
    return await send(path);
  } finally {
    await rm(scratch, { recursive: true });
  }
}
