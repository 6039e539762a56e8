// Finds out which of a playbook's variables are switches, numbers or text, from the values that it gives them.
import { isMap, isScalar, isSeq, parseDocument, type Scalar } from 'yaml';
import { MEGABYTE } from '../../../contract/files.ts';
import type { ValueType } from '../../../engine/playbook-values.ts';
import type { PackedFile } from '../../../os/tar.ts';
import { readArchive } from '../../platform/files/archives.ts';
import { sizeProblem } from '../../platform/files/yaml-limits.ts';
import { ARCHIVE_LIMITS } from './read-playbook.ts';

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
