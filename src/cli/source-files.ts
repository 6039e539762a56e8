// Gathers a range file or a scenario file with the files that it names, to send them to a server.
import { existsSync, statSync } from 'node:fs';
import { readdir, readFile, realpath, stat } from 'node:fs/promises';
import { basename, dirname, join, sep } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { SOURCE_LIMITS } from '../contract/library/range-files/endpoints.ts';
import { path as filePath } from '../contract/library/range-files/fields.ts';
import { MEGABYTE } from '../contract/units.ts';
import { archiveFormatOf } from '../server/platform/files/archives.ts';
import { readYaml } from '../server/platform/files/yaml.ts';
import { CommandError } from './exit-codes.ts';

/** The fields that hold paths. The server says which of them lead nowhere. */
const PATH_FIELDS = new Set([
  'readme',
  'adminReadme',
  'brief',
  'debrief',
  'image',
  'script',
  'files',
  'path',
]);

function* pathsIn(data: unknown, field = ''): Generator<string> {
  if (Array.isArray(data)) for (const item of data) yield* pathsIn(item, field);
  else if (typeof data === 'object' && data) {
    // Only a scenario's own `image` is a file. A system's is the name of one.
    for (const [key, value] of Object.entries(data))
      if (key !== 'image' || !field) yield* pathsIn(value, key);
  } else if (PATH_FIELDS.has(field)) {
    const path = filePath.safeParse(data).data;
    if (path) yield path;
  }
}

function namedPaths(name: string, content: Buffer) {
  try {
    return new Set(pathsIn(readYaml(name, content).data));
  } catch {
    return [];
  }
}

/** A lab from someone else's repository must not be able to send along what lies outside it. */
async function* filesAt(root: string, path: string, depth = 0): AsyncGenerator<string> {
  const real = await realpath(join(root, path)).catch(() => undefined);
  if (!real || basename(path) === '.git') return;
  if (!real.startsWith(root + sep))
    throw new CommandError('badInput', `${path} is a link to outside the file's folder.`);
  if (depth > 32)
    throw new CommandError('badInput', `${path} is nested too deep. Does a link lead in a circle?`);
  const found = await stat(real);
  if (found.isFile()) yield path;
  if (found.isDirectory())
    for (const name of await readdir(real)) yield* filesAt(root, `${path}/${name}`, depth + 1);
}

function entryAt(given: string, kind: string) {
  if (!existsSync(given)) throw new CommandError('badInput', `There is no file ${given}.`);
  if (!statSync(given).isDirectory()) return given;
  const found = ['yaml', 'yml']
    .map((ending) => join(given, `${kind}.${ending}`))
    .find((path) => existsSync(path));
  if (!found) throw new CommandError('badInput', `${given} has no ${kind}.yaml. Name the file.`);
  return found;
}

/** `given` is a YAML file, its folder, an archive of that, or `-` for standard input. */
export async function sourceFilesAt(given: string, kind: 'range' | 'scenario') {
  const entry = given === '-' ? `${kind}.yaml` : entryAt(given, kind);
  const [name, root] = [basename(entry), await realpath(dirname(entry))];
  const content = given === '-' ? await buffer(process.stdin) : await readFile(entry);
  const files = new Map([[name, content]]);
  const isArchive = archiveFormatOf(content) !== undefined;

  let bytes = content.length;
  for (const named of isArchive ? [] : namedPaths(name, content)) {
    for await (const path of filesAt(root, named)) {
      if (files.has(path)) continue;
      bytes += (await stat(join(root, path))).size;
      if (bytes > SOURCE_LIMITS.bytes || files.size >= SOURCE_LIMITS.files) {
        const limits = `${SOURCE_LIMITS.files} files and ${SOURCE_LIMITS.bytes / MEGABYTE} MB`;
        throw new CommandError('badInput', `${name} may bring at most ${limits}. ${path} is beyond that.`);
      }
      files.set(path, await readFile(join(root, path)));
    }
  }
  return {
    Files: Array.from(files, ([Path, own]) => ({ Path, Base64: own.toString('base64') })),
    Entry: isArchive ? undefined : name,
  };
}
