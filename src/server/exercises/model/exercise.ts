import type { Insertable } from 'kysely';
import type { FlagInput } from '../../../contract/exercises/flags/entities.ts';
import type { InjectInput } from '../../../contract/exercises/injects/entities.ts';
import type { Tx } from '../../platform/database/database.ts';
import type { Tables } from '../../platform/database/tables.ts';
import type { EventRow } from '../../platform/database/tables/events.ts';
import { newId } from '../../platform/ids.ts';
import type { Secrets } from '../../platform/secrets.ts';
import { copyDocuments } from '../../ranges/documents/change.ts';
import { type NewDocument, putDocuments } from '../../ranges/documents/readmes.ts';
import { createFlagList, saveFlags } from './flags.ts';
import { saveInjects } from './injects.ts';

/** What an event or a scenario holds besides its row. A task's files are among the documents. */
type Contents =
  | { copyOf: string }
  | { documents?: NewDocument[]; flags?: FlagInput[]; injects?: InjectInput[] };

export type Exercise = { contents: Contents } & (
  | { kind: 'event'; row: Omit<Insertable<Tables['events']>, 'id'> }
  /** With `replaces`, the scenario that has the same value in that column keeps its id and gets all the rest. */
  | { kind: 'scenario'; row: Omit<Insertable<Tables['scenarios']>, 'id'>; replaces?: 'originalId' | 'folder' }
);

/** Whether a clone takes each of an event's columns over. A new column does not compile until it is here. */
const CLONED = {
  id: false,
  organisationId: false,
  name: false,
  description: false,
  createdAt: false,
  startsAt: false,
  endsAt: false,
  closesAt: false,
  freezesAt: false,
  pauses: false,
  cleanupDelayDays: false,
  joinCodeHash: false,
  sealedJoinCode: false,
  templateVersion: false,
  rehearsalRangeId: false,
  templateId: true,
  privateScoring: true,
  course: true,
  guessLimit: true,
  teamSizeLimit: true,
  imageId: true,
  imageType: true,
  selfLaunch: true,
  selfReset: true,
  rangeInternet: true,
  rangeHost: true,
  launchLeadMinutes: true,
  scenarioId: true,
  scenarioName: true,
  participantSystem: true,
  keyTakeaways: true,
  containsMalware: true,
} as const satisfies Record<keyof EventRow, boolean>;

type Cloned = {
  [Column in keyof typeof CLONED as (typeof CLONED)[Column] extends true ? Column : never]: EventRow[Column];
};

export const clonedColumnsOf = (event: EventRow) =>
  Object.fromEntries(Object.entries(event).filter(([column]) => CLONED[column as keyof EventRow])) as Cloned;

async function writeRow(tx: Tx, exercise: Exercise) {
  if (exercise.kind === 'event') {
    const id = newId('evt');
    await tx
      .insertInto('events')
      .values({ ...exercise.row, id })
      .execute();
    return { id, eventId: id };
  }
  const { row, replaces } = exercise;
  const insert = tx.insertInto('scenarios').values({ ...row, id: newId('scn') });
  const write = replaces
    ? insert.onConflict((conflict) => conflict.column(replaces).doUpdateSet(row))
    : insert;
  const { id } = await write.returning('id').executeTakeFirstOrThrow();
  await tx.deleteFrom('flagLists').where('id', '=', id).execute();
  return { id, scenarioId: id };
}

/** Gives its id. Announce it once the transaction has committed. */
export async function writeExercise(tx: Tx, secrets: Secrets, exercise: Exercise) {
  const { contents } = exercise;
  const owner = await writeRow(tx, exercise);
  const { id } = owner;
  if ('copyOf' in contents) {
    await createFlagList(tx, owner, contents.copyOf);
    await copyDocuments(tx, contents.copyOf, id, { replace: true });
    return id;
  }
  const { documents = [], flags, injects } = contents;
  await createFlagList(tx, owner);
  await putDocuments(tx, id, documents, { replace: true });
  if (flags) await saveFlags(tx, secrets, id, { flags });
  if (injects) await saveInjects(tx, secrets, id, { injects });
  return id;
}
