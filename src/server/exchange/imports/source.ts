// Tells what kind of file holds the challenges, and reads them. The files that they hand out stay in the archive.
import { createReadStream } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import { isChallengeFile } from '../../../contract/exchange/imports/ctfcli.ts';
import { IMPORT_LIMITS, type TasksPreview } from '../../../contract/exchange/imports/endpoints.ts';
import { MAX_FLAGS } from '../../../contract/exercises/flags/entities.ts';
import { MEGABYTE } from '../../../contract/units.ts';
import { archiveFormatOf, streamArchive } from '../../platform/files/archives.ts';
import { type Challenge, readChallengeFile } from './challenges/challenge.ts';
import { readChallengeTable } from './challenges/csv.ts';
import { challengesIn } from './ctfd/challenges.ts';
import { type CtfdTables, isReadTable, readTables } from './ctfd/tables.ts';
import { type Findings, refusalOf } from './findings.ts';

export interface Upload {
  name: string;
  /** Its bytes, or the path of a file that holds them. */
  content: Buffer | string;
}

export interface Source {
  name: string;
  format: TasksPreview['Format'];
  challenges: Challenge[];
  /** Of the files that came along, below `root`. */
  paths: ReadonlySet<string>;
  root: string;
  tables?: CtfdTables;
}

export const filesIn = ({ content }: Upload) =>
  streamArchive(content, { maxEntries: IMPORT_LIMITS.entries, maxBytes: IMPORT_LIMITS.unpackedBytes });

/** An export that was unpacked and packed again has gained a folder. */
const EXPORT = /^([^/]+\/)?db\/challenges\.json$/;

async function survey(upload: Upload) {
  const sizes = new Map<string, number>();
  const contents = new Map<string, Buffer>();
  const room = { tables: IMPORT_LIMITS.databaseBytes, yaml: IMPORT_LIMITS.tableBytes };
  for await (const { path, size, content } of filesIn(upload)) {
    sizes.set(path, size);
    const isTable = isReadTable(path) || isReadTable(path.slice(path.indexOf('/') + 1));
    if (!isTable && !isChallengeFile(path)) continue;
    if ((room[isTable ? 'tables' : 'yaml'] -= size) < 0) {
      const [what, limit] = isTable
        ? ['tables', IMPORT_LIMITS.databaseBytes]
        : ['challenge files', IMPORT_LIMITS.tableBytes];
      throw refusalOf(path, `The ${what} must be at most ${limit / MEGABYTE} MB together`);
    }
    contents.set(path, await buffer(content));
  }
  return { sizes, contents };
}

const below = <Value>(root: string, all: Map<string, Value>) =>
  new Map(
    [...all].flatMap(([path, value]) => (path.startsWith(root) ? [[path.slice(root.length), value]] : [])),
  );

export async function readSource(upload: Upload, findings: Findings): Promise<Source> {
  const { name, content } = upload;
  // One byte over the limit is enough to refuse a table.
  const head =
    typeof content === 'string'
      ? await buffer(createReadStream(content, { end: IMPORT_LIMITS.tableBytes }))
      : content;
  const alone = { name, paths: new Set<string>(), root: '' };
  const asTable = async () => ({
    ...alone,
    format: 'csv' as const,
    challenges: await readChallengeTable(name, head, findings),
  });
  if (!archiveFormatOf(head))
    return /\.ya?ml$/i.test(name)
      ? { ...alone, format: 'ctfcli', challenges: readChallengeFile(name, head, findings) }
      : asTable();

  const { sizes, contents } = await survey(upload);
  if (sizes.has('xl/workbook.xml')) return asTable();
  const exported = [...sizes.keys()].find((path) => EXPORT.test(path));
  if (exported) {
    const root = EXPORT.exec(exported)?.[1] ?? '';
    const paths = new Set(below(root, sizes).keys());
    const tables = readTables(below(root, contents), below(root, sizes), findings);
    return { name, format: 'ctfd', paths, root, tables, challenges: challengesIn(tables, paths, findings) };
  }

  const files = [...contents]
    .filter(([path]) => isChallengeFile(path))
    .toSorted(([a], [b]) => a.localeCompare(b, 'en', { numeric: true }));
  if (files.length === 0)
    throw refusalOf(name, "It holds neither CTFd's db/challenges.json nor any challenge.yml");
  if (files.length > MAX_FLAGS) throw refusalOf(name, `An event can have at most ${MAX_FLAGS} flags`);
  const challenges = files.flatMap(([path, bytes]) => readChallengeFile(path, bytes, findings));
  return { name, format: 'ctfcli', paths: new Set(sizes.keys()), root: '', challenges };
}
