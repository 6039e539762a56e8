// Scenarios and events, which have documents, a picture and flags in common.
import { readFlags } from '../../exercises/model/flags.ts';
import { readInjects } from '../../exercises/model/injects.ts';
import type { ExerciseServices } from '../../exercises/services.ts';
import { eventNotFound } from '../../platform/access/event-access.ts';
import { scenarioNotFound } from '../../platform/access/scenario-access.ts';
import { selectRow } from '../../platform/database/database.ts';
import type { PictureColumns } from '../../platform/transfers/downloads.ts';
import type { PortableEvent, PortableScenario } from './format.ts';
import type { PackingList } from './packing-list.ts';

async function exerciseOf(
  { db, secrets }: ExerciseServices,
  list: PackingList,
  owner: PictureColumns & { id: string },
) {
  const { id, imageId, imageType } = owner;
  return {
    documents: await list.addDocuments(id),
    picture: imageId ? { type: imageType, file: await list.addStoredFile(imageId) } : undefined,
    flags: (await readFlags(db, secrets, id)).Flags,
    injects: (await readInjects(db, secrets, id)).Injects.map(({ Name, Minute, Announcement, Action }) => ({
      Name,
      Minute,
      Announcement,
      Action,
    })),
  };
}

export async function exportScenario(services: ExerciseServices, list: PackingList, id: string) {
  const row = await selectRow(services.db, 'scenarios', id).executeTakeFirstOrThrow(scenarioNotFound);
  const { name, description, type, difficulty, participantSystem, keyTakeaways, containsMalware } = row;
  const scenario: PortableScenario = {
    name,
    description,
    type,
    difficulty,
    participantSystem,
    keyTakeaways,
    containsMalware,
    suggestedLabs: row.suggestedLabs,
  };
  return { scenario, exercise: await exerciseOf(services, list, row) };
}

export async function exportEvent(services: ExerciseServices, list: PackingList, id: string) {
  const { db } = services;
  const row = await selectRow(db, 'events', id).executeTakeFirstOrThrow(eventNotFound);
  if (await db.selectFrom('teams').select('id').where('eventId', '=', id).limit(1).executeTakeFirst())
    list.leftOut.add("The event's teams, with their people, ranges, submissions and scores");
  if (row.joinCodeHash) list.leftOut.add("The event's join link");
  if (row.pauses.length > 0) list.leftOut.add("The event's pauses");

  const event: PortableEvent = {
    name: row.name,
    description: row.description,
    start: row.startsAt.toISOString(),
    end: row.endsAt.toISOString(),
    freeze: row.freezesAt?.toISOString(),
    cleanupDelayDays: row.cleanupDelayDays,
    privateScoring: row.privateScoring,
    course: row.course,
    guessLimit: row.guessLimit,
    teamSizeLimit: row.teamSizeLimit,
    selfLaunch: row.selfLaunch,
    selfReset: row.selfReset,
    rangeInternet: row.rangeInternet,
    launchLeadMinutes: row.launchLeadMinutes,
    scenarioName: row.scenarioName,
    participantSystem: row.participantSystem,
    keyTakeaways: row.keyTakeaways,
    containsMalware: row.containsMalware,
  };
  return { event, exercise: await exerciseOf(services, list, row) };
}
