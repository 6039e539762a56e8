// All teams of an event get one version of its template: the newest at the first launch, until a manager moves them on.
import { ApiError } from '../../../contract/errors.ts';
import type { moveToVersion as endpoint } from '../../../contract/exercises/team-ranges/endpoints.ts';
import type { EventVersion } from '../../../contract/exercises/team-ranges/entities.ts';
import { NO_TEMPLATE } from '../../../contract/exercises/team-ranges/states.ts';
import { updateRange } from '../../library/templates/update-range.ts';
import { holdTemplate, versionsOf } from '../../library/templates/versions.ts';
import { type Db, type Tx, updateRow } from '../../platform/database/database.ts';
import type { EventRow } from '../../platform/database/tables/events.ts';
import { rangesOfEvent } from '../model/team-ranges.ts';
import { changeEvent } from '../scoring/change.ts';
import type { ExerciseServices, Handler } from '../services.ts';
import { type Progress, progressOf } from './progress.ts';

async function storeVersion(tx: Tx, { id, templateId }: EventRow, wanted: number | undefined) {
  if (!templateId) throw new ApiError('wrong_state', NO_TEMPLATE);
  const { version } = await holdTemplate(tx, templateId, wanted);
  await updateRow(tx, 'events', id, { templateVersion: version });
  return version;
}

/** An event can have ranges and no version, when its template was taken away and chosen again. It takes theirs. */
export const pinVersion = (services: ExerciseServices, eventId: string) =>
  changeEvent(services, eventId, async (tx, event) => {
    if (event.templateVersion !== null) return;
    const inUse = await rangesOfEvent(tx, eventId)
      .innerJoin('templateVersions as versions', (join) =>
        join
          .onRef('versions.templateId', '=', 'ranges.templateId')
          .onRef('versions.version', '=', 'ranges.templateVersion'),
      )
      .select('versions.version')
      .where('ranges.templateId', '=', event.templateId)
      .orderBy('versions.version', 'desc')
      .executeTakeFirst();
    await storeVersion(tx, event, inUse?.version);
  });

/** Teams that launched later would get other systems than those that have a range. */
export async function assertCanChangeTemplate(tx: Tx, eventId: string, templateId: string) {
  const other = await rangesOfEvent(tx, eventId)
    .select('templateName')
    .where('templateId', 'is distinct from', templateId)
    .executeTakeFirst();
  if (!other) return;
  const message = `Teams have ranges from ${other.templateName}. Delete those on the Ranges tab first`;
  throw ApiError.onField('templateId', message, 'conflict');
}

const withOtherVersion = (teams: Progress[], version: number) =>
  teams.flatMap(({ team, range }) =>
    range && !range.deletion && range.templateVersion !== version ? [{ team, range }] : [],
  );

export async function presentVersion(
  db: Db,
  { templateId, templateVersion }: EventRow,
  teams: Progress[],
): Promise<EventVersion | undefined> {
  const versions = templateId ? await versionsOf(db, [templateId]) : [];
  const Newest = versions.find(({ status }) => status === 'ready')?.version;
  if (Newest === undefined) return undefined;
  return {
    Pinned: templateVersion ?? undefined,
    Newest,
    RangesBehind: withOtherVersion(teams, Newest).length,
  };
}

/** Safe to repeat: a range that has the version is left alone, and one that was refused is tried again. */
export const moveToVersion: Handler<typeof endpoint> = async (services, { actor, input }) => {
  const { eventId } = input;
  const Version = await changeEvent(services, eventId, (tx, event) => storeVersion(tx, event, input.version));
  const behind = withOtherVersion(await progressOf(services.db, eventId), Version);
  const Refused = [];
  for (const { team, range } of behind) {
    try {
      await updateRange(services, { rangeId: range.id, userId: actor.userId });
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      Refused.push({ TeamId: team.id, Name: team.name, Reason: error.message });
    }
  }
  return { Version, Started: behind.length - Refused.length, Refused };
};
