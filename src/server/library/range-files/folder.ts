// A YAML file with the files around it, whether they were sent or ship with the product.
import { readdir, readFile } from 'node:fs/promises';
import { join, relative } from 'node:path';
import { SOURCE_LIMITS, type SourceFiles } from '../../../contract/library/range-files/endpoints.ts';
import type { Markdown } from '../../../contract/library/range-files/fields.ts';
import { MEGABYTE } from '../../../contract/units.ts';
import type { PackedFile } from '../../../os/tar.ts';
import { archiveFormatOf, readArchive } from '../../platform/files/archives.ts';
import { textOf } from '../../platform/files/text.ts';
import { fileRefusal, readYaml } from '../../platform/files/yaml.ts';

type Kind = 'range' | 'scenario';

const depthOf = ({ path }: PackedFile) => path.split('/').length;

function entryAmong(files: PackedFile[], kind: Kind, wanted: string | undefined) {
  if (wanted) {
    const named = files.find(({ path }) => path === wanted);
    if (named) return named;
    throw fileRefusal([`${wanted} is not among the files`]);
  }
  const yaml = files.length === 1 ? files : files.filter(({ path }) => /\.ya?ml$/i.test(path));
  const top = Math.min(...yaml.map(depthOf));
  const outermost = yaml.filter((file) => depthOf(file) === top);
  const usual = outermost.filter(({ path }) => new RegExp(`(^|/)${kind}\\.ya?ml$`, 'i').test(path));
  const [first, ...others] = usual.length > 0 ? usual : outermost;
  if (!first) throw fileRefusal([`There is no YAML file among them. Add a ${kind}.yaml`]);
  if (others.length === 0) return first;
  const paths = [first, ...others].map(({ path }) => path).join(', ');
  throw fileRefusal([`There are several YAML files: ${paths}. Call the one to use ${kind}.yaml`]);
}

function openFolder(all: PackedFile[], kind: Kind, wanted?: string) {
  const entry = entryAmong(all, kind, wanted);
  const root = entry.path.slice(0, entry.path.lastIndexOf('/') + 1);
  const files = new Map(
    all.flatMap(({ path, content }) => (path.startsWith(root) ? [[path.slice(root.length), content]] : [])),
  );
  const yaml = readYaml(entry.path.slice(root.length), entry.content);

  // Each takes `at`, the field of the YAML file that names the path, to say where a fault is.
  const absent = (at: PropertyKey[], path: string) =>
    yaml.refusal([[at, `${path} is not there. Give the whole folder, and not this file alone`]]);

  function bytes(at: PropertyKey[], path: string) {
    const content = files.get(path);
    if (!content) throw absent(at, path);
    return content;
  }

  function text(at: PropertyKey[], path: string) {
    const content = textOf(bytes(at, path));
    if (content === undefined) throw yaml.refusal([[at, `${path} is not text`]]);
    return content;
  }

  return {
    yaml,
    bytes,
    text,
    has: (path: string) => files.has(path),
    markdown: (at: PropertyKey[], given: Markdown) =>
      typeof given === 'string' ? text(at, given) : given.text,

    /** The paths of all files under a folder, in order and without it. */
    under(at: PropertyKey[], folder: string) {
      const paths = [...files.keys()].filter((path) => path.startsWith(`${folder}/`));
      if (paths.length === 0) throw absent(at, `${folder}/`);
      return paths.map((path) => path.slice(folder.length + 1)).toSorted();
    },
  };
}

export type Folder = ReturnType<typeof openFolder>;

export async function folderOnDisk(root: string, kind: Kind) {
  const entries = await readdir(root, { recursive: true, withFileTypes: true });
  const paths = entries
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => join(parentPath, name));
  const files = paths.map(async (path) => ({ path: relative(root, path), content: await readFile(path) }));
  return openFolder(await Promise.all(files), kind);
}

export async function sentFolder({ Files, Entry }: { Files: SourceFiles; Entry?: string }, kind: Kind) {
  const files = Files.map(({ Path, Base64 }) => ({ path: Path, content: Buffer.from(Base64, 'base64') }));
  if (files.reduce((sum, { content }) => sum + content.length, 0) > SOURCE_LIMITS.bytes)
    throw fileRefusal([`The files must be at most ${SOURCE_LIMITS.bytes / MEGABYTE} MB together`]);

  const [only] = files.length === 1 ? files : [];
  if (!only || !archiveFormatOf(only.content)) return openFolder(files, kind, Entry);
  const limits = { maxEntries: SOURCE_LIMITS.files, maxBytes: SOURCE_LIMITS.bytes };
  return openFolder(await readArchive(only.content, limits), kind, Entry);
}
