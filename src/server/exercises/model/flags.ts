// A list of flags belongs to one owner, an event for one, and has that owner's id.
import type { Insertable } from 'kysely';
import { rejectProblems } from '../../../contract/errors.ts';
import type { Check } from '../../../contract/exercises/checks/entities.ts';
import type { DynamicConfig, Flag, FlagInput, FlagList } from '../../../contract/exercises/flags/entities.ts';
import { anyOf, type Db, type Tx } from '../../platform/database/database.ts';
import type { Tables } from '../../platform/database/tables.ts';
import { newId } from '../../platform/ids.ts';
import type { Secrets } from '../../platform/secrets.ts';
import { copyInjects, raiseVersion } from './injects.ts';
import { patternProblem } from './patterns.ts';

const flagRows = (db: Db, listId: string) =>
  db.selectFrom('flags').selectAll().where('listId', '=', listId).orderBy('position').execute();

const filesOf = (db: Db, ownerId: string) =>
  db
    .selectFrom('documents')
    .innerJoin('storedFiles', 'storedFiles.id', 'documents.fileId')
    .select(['documents.id', 'fileId', 'fileName', 'size'])
    .where((row) => row.and({ ownerId, kind: 'file' }))
    .execute();

/** Makes an owner's list: empty, or a copy of another owner's, with its injects. */
export async function createFlagList(tx: Tx, owner: Insertable<Tables['flagLists']>, copyOf?: string) {
  await tx.insertInto('flagLists').values(owner).execute();
  const originals = copyOf ? await flagRows(tx, copyOf) : [];
  const ids = new Map(originals.map(({ id }) => [id, newId('flag')]));
  const copies = originals.map((row) => ({
    ...row,
    id: ids.get(row.id) ?? row.id,
    listId: owner.id,
    prerequisites: row.prerequisites.flatMap((id) => ids.get(id) ?? []),
    furtherHints: JSON.stringify(row.furtherHints),
    decay: row.decay && JSON.stringify(row.decay),
  }));
  if (copies.length > 0) await tx.insertInto('flags').values(copies).execute();
  if (copyOf) await copyInjects(tx, copyOf, owner.id);
}

/** The list with its answers and scripts. Never hand it to a participant. */
export async function readFlags(db: Db, secrets: Secrets, listId: string): Promise<FlagList> {
  // The version is read first, so that it is never newer than the flags that it goes out with.
  const list = await db.selectFrom('flagLists').select('version').where('id', '=', listId).executeTakeFirst();
  const files = new Map(
    (await filesOf(db, listId)).map(({ id, fileId, fileName, size }) => [
      fileId,
      { ID: id, FileName: fileName, Size: size },
    ]),
  );
  const Flags = (await flagRows(db, listId)).map((row): Flag => ({
    FlagId: row.id,
    Name: row.name,
    Value: row.value,
    CorrectAnswers: JSON.parse(secrets.open(row.sealedAnswers)) as string[],
    Hint: row.hint,
    Tags: row.tags,
    Dynamic: row.sealedDynamicConfig !== null,
    DynamicConfig: row.sealedDynamicConfig
      ? (JSON.parse(secrets.open(row.sealedDynamicConfig)) as DynamicConfig)
      : undefined,
    Kind: row.kind,
    Check: row.sealedCheck ? (JSON.parse(secrets.open(row.sealedCheck)) as Check) : undefined,
    Category: row.category,
    Description: row.description,
    Files: row.fileIds.flatMap((fileId) => files.get(fileId) ?? []),
    Hidden: row.hidden,
    IgnoreCase: row.ignoreCase,
    Regex: row.regex,
    RequireAll: row.requireAll,
    HintCost: row.hintCost,
    FurtherHints: row.furtherHints,
    Prerequisites: row.prerequisites,
    Decay: row.decay ?? undefined,
    FirstSolveBonus: row.firstSolveBonus,
  }));
  return { Flags, FlagsVersion: list?.version ?? 0 };
}

/** What only the server can tell is wrong with a list, by field. */
const problemsOf = (flags: FlagInput[], fileIds: Map<string, string>) =>
  Object.fromEntries(
    flags.flatMap(
      ({ Regex, CorrectAnswers, Files }, index) =>
        [
          [
            `flags.${index}.CorrectAnswers`,
            Regex ? CorrectAnswers.map(patternProblem).find(Boolean) : undefined,
          ],
          [
            `flags.${index}.Files`,
            Files.every(({ ID }) => fileIds.has(ID)) ? undefined : 'A file is not among the documents',
          ],
        ] as const,
    ),
  );

/** Replaces the list. A flag that keeps its id keeps its solves. The files must be the owner's documents by now. */
export async function saveFlags(
  tx: Tx,
  secrets: Secrets,
  listId: string,
  { flags, version }: { flags: FlagInput[]; version?: number },
) {
  await raiseVersion(tx, listId, 'version', version);

  const fileIds = new Map((await filesOf(tx, listId)).map(({ id, fileId }) => [id, fileId]));
  rejectProblems(problemsOf(flags, fileIds));

  const unclaimed = new Set((await flagRows(tx, listId)).map(({ id }) => id));
  const placed = flags.map((flag) => ({
    flag,
    id: flag.FlagId && unclaimed.delete(flag.FlagId) ? flag.FlagId : newId('flag'),
  }));
  // Of two flags that came with one id, the first keeps it.
  const ids = new Map(placed.toReversed().map(({ flag, id }) => [flag.FlagId, id]));
  const rows = placed.map(({ flag, id }, position) => ({
    id,
    listId,
    position,
    name: flag.Name,
    value: flag.Value,
    hint: flag.Hint,
    tags: flag.Tags,
    sealedAnswers: secrets.seal(JSON.stringify(flag.CorrectAnswers)),
    sealedDynamicConfig: flag.DynamicConfig ? secrets.seal(JSON.stringify(flag.DynamicConfig)) : null,
    kind: flag.Kind,
    sealedCheck: flag.Check ? secrets.seal(JSON.stringify(flag.Check)) : null,
    category: flag.Category,
    description: flag.Description,
    fileIds: [...new Set(flag.Files.flatMap(({ ID }) => fileIds.get(ID) ?? []))],
    hidden: flag.Hidden,
    ignoreCase: flag.IgnoreCase,
    regex: flag.Regex,
    requireAll: flag.RequireAll,
    hintCost: flag.HintCost,
    furtherHints: JSON.stringify(flag.FurtherHints),
    prerequisites: flag.Prerequisites.flatMap((given) => ids.get(given) ?? []),
    decay: flag.Decay ? JSON.stringify(flag.Decay) : null,
    firstSolveBonus: flag.FirstSolveBonus,
  }));

  await tx
    .deleteFrom('flags')
    .where('id', '=', anyOf([...unclaimed]))
    .execute();
  if (rows[0]) {
    const columns = Object.keys(rows[0]) as (keyof (typeof rows)[number])[];
    await tx
      .insertInto('flags')
      .values(rows)
      .onConflict((conflict) =>
        conflict
          .column('id')
          .doUpdateSet((row) =>
            Object.fromEntries(columns.map((column) => [column, row.ref(`excluded.${column}`)])),
          ),
      )
      .execute();
  }
  return readFlags(tx, secrets, listId);
}
