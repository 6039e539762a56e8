// Makes sense of what a manager sends: one YAML file, or an archive with roles.
import { isMap, isScalar, isSeq, LineCounter, parseDocument, type Scalar } from 'yaml';
import { z } from 'zod';
import { ApiError } from '../../../contract/errors.ts';
import { PLAYBOOK_LIMITS, variableNameProblem } from '../../../contract/ranges/playbooks/entities.ts';
import { shortened } from '../../../contract/text.ts';
import { MEGABYTE } from '../../../contract/units.ts';
import type { ValueType } from '../../../engine/playbook-values.ts';
import type { PackedFile } from '../../../os/tar.ts';
import { archiveFormatOf, readArchive, withoutTopFolder } from '../../platform/files/archives.ts';
import { textOf } from '../../platform/files/text.ts';
import { syntaxFault } from '../../platform/files/yaml-faults.ts';
import { expansionProblem, sizeProblem } from '../../platform/files/yaml-limits.ts';

export const ARCHIVE_LIMITS = {
  maxEntries: PLAYBOOK_LIMITS.entries,
  maxBytes: PLAYBOOK_LIMITS.unpackedBytes,
};

const USUAL_ENTRIES = ['site', 'playbook', 'main'].flatMap((name) => [`${name}.yml`, `${name}.yaml`]);
const MAX_CANDIDATES = 50;
const PLAY_KEYS = ['hosts', 'import_playbook', 'ansible.builtin.import_playbook'];

const plays = z
  .array(
    z
      .looseObject({ name: z.string().optional().catch(undefined), vars: z.looseObject({}).catch({}) })
      .refine((play) => PLAY_KEYS.some((key) => key in play)),
  )
  .min(1);

const refusal = (message: string) => ApiError.onField('file', message);

function parsePlays({ content }: PackedFile, label: string) {
  if (content.length > PLAYBOOK_LIMITS.textBytes)
    throw refusal(`${label} must be at most ${PLAYBOOK_LIMITS.textBytes / MEGABYTE} MB`);
  const text = textOf(content);
  if (text === undefined) throw refusal(`${label} is not UTF-8 text`);
  const tooMuch = sizeProblem(text);
  if (tooMuch) throw refusal(`${label} cannot be read. ${tooMuch}`);

  const lines = new LineCounter();
  // Every scalar is read as it is written, so that a default of 0755 or 1.10 is shown as that.
  const document = parseDocument(text, {
    schema: 'failsafe',
    merge: true,
    uniqueKeys: false,
    lineCounter: lines,
    prettyErrors: false,
    logLevel: 'error',
  });
  const [error] = document.errors;
  if (error)
    throw refusal(
      `${label} is not sound YAML at line ${lines.linePos(error.pos[0]).line}: ${syntaxFault(error, text)}`,
    );
  const expanded = expansionProblem(document.contents);
  if (expanded) throw refusal(`${label} cannot be read. ${expanded}`);
  try {
    return { text, plays: plays.parse(document.toJS({ maxAliasCount: 10_000 })) };
  } catch {
    throw refusal(`${label} is not a playbook, which is a list of plays that each have "hosts"`);
  }
}

function isPlaybook(file: PackedFile) {
  try {
    return Boolean(parsePlays(file, file.path));
  } catch {
    return false;
  }
}

function chooseEntry(files: PackedFile[], wanted: string | undefined, former: string | undefined) {
  const at = (path: string) => files.find((file) => file.path === path);
  if (wanted) {
    const path = wanted.replaceAll('\\', '/').replace(/^\.?\//, '');
    // They may have counted the folder that was taken off.
    const found = at(path) ?? at(path.slice(path.indexOf('/') + 1));
    if (found) return found;
    throw ApiError.onField('Entry', `The archive has no file ${wanted}`);
  }

  const same = former && at(former);
  if (same) return same;
  if (former && !USUAL_ENTRIES.includes(former))
    throw ApiError.onField('Entry', `The archive no longer has ${former}. Say which file to run`);

  const yaml = files.filter(({ path }) => /^(?:playbooks\/)?[^/]+\.ya?ml$/i.test(path));
  const usual = USUAL_ENTRIES.map(at).find(Boolean) ?? (yaml.length === 1 ? yaml[0] : undefined);
  const [first, ...others] = usual ? [usual] : yaml.slice(0, MAX_CANDIDATES).filter(isPlaybook);
  if (!first)
    throw refusal('The archive has no playbook at its top. Add a site.yml, or say which file to run');
  if (others.length === 0) return first;
  const paths = [first, ...others].map(({ path }) => path).join(', ');
  throw ApiError.onField('Entry', `The archive has several playbooks. Say which to run: ${paths}`);
}

const leadingComment = (text: string) =>
  (/^\s*(?:---\s*)?((?:#.*\n)+)/.exec(text)?.[1] ?? '')
    .replaceAll(/^#+|\s+#*/g, ' ')
    .replaceAll(/ +/g, ' ')
    .trim();

/** Lists, maps and templates are the playbook's own business. */
function settableVariables(all: z.output<typeof plays>) {
  const values = new Map(all.flatMap(({ vars }) => Object.entries(vars)));
  return [...values].flatMap(([Name, Default]) =>
    typeof Default === 'string' && !/\{[{%]|[\n\0]/.test(Default) && !variableNameProblem(Name)
      ? { Name, Default: Default.toWellFormed() }
      : [],
  );
}

/** What is wrong with the upload is thrown as a refusal of `file` or `Entry`. A replacement runs the `formerEntry`. */
export async function readPlaybook(upload: Buffer, wantedEntry?: string, formerEntry?: string) {
  const isArchive = archiveFormatOf(upload) !== undefined;
  const single: PackedFile = { path: 'playbook.yml', content: upload };
  const files = isArchive ? withoutTopFolder(await readArchive(upload, ARCHIVE_LIMITS)) : [single];
  const entry = isArchive ? chooseEntry(files, wantedEntry, formerEntry) : single;
  const { text, plays: all } = parsePlays(entry, isArchive ? entry.path : 'The file');

  return {
    files: files.map((file) => (file === entry ? { ...file, content: Buffer.from(text) } : file)),
    entry: entry.path,
    name: all[0]?.name
      ?.replaceAll(/\p{Cc}/gu, ' ')
      .trim()
      .slice(0, 100)
      .toWellFormed(),
    description: shortened(leadingComment(text), 2000),
    variables: settableVariables(all).slice(0, 64),
  };
}

export type ReadPlaybook = Awaited<ReturnType<typeof readPlaybook>>;

const VARIABLE_FILE = /(?:^|\/)(?:(?:defaults|vars)\/.+\.ya?ml|(?:group|host)_vars\/.+)$/;
const PLAYBOOK_FILE = /^(?:playbooks\/)?[^/]+\.ya?ml$/;

/** Beside the file that is run. */
const MOST_BYTES = MEGABYTE / 2;

function typeOf({ value, source = '' }: Scalar): ValueType | undefined {
  // Ansible departs from YAML 1.1 in reading `y` and `n` as text.
  if (typeof value === 'boolean') return source.length > 1 ? 'boolean' : 'text';
  if (typeof value === 'number') return 'number';
  return typeof value === 'string' && value.includes('{{') ? undefined : 'text';
}

function typesIn({ content }: PackedFile) {
  const text = content.toString();
  if (sizeProblem(text)) return [];
  // Ansible reads YAML 1.1, in which `yes` and `no` are booleans.
  const { contents } = parseDocument(text, { version: '1.1', uniqueKeys: false, logLevel: 'silent' });
  const lists: unknown[] = isSeq(contents)
    ? contents.items.map((play) => isMap(play) && play.get('vars'))
    : [contents];
  return lists
    .flatMap((list) => (isMap(list) ? list.items : []))
    .flatMap(({ key, value }) => {
      const type = isScalar(value) && typeOf(value);
      return type && isScalar(key) ? [[String(key.source), type] as const] : [];
    });
}

/** The file that is run has the last word. */
export async function valueTypesOf({ archive, entry }: { archive: Buffer; entry: string }) {
  const files = await readArchive(archive, ARCHIVE_LIMITS);
  let bytes = 0;
  const others = files
    .filter(({ path }) => path !== entry && (VARIABLE_FILE.test(path) || PLAYBOOK_FILE.test(path)))
    .filter(({ content }) => (bytes += content.length) <= MOST_BYTES);
  return new Map([...others, ...files.filter(({ path }) => path === entry)].flatMap(typesIn));
}
