// An event pins one version of its template, so that all its teams play on the same systems.
import { ApiError } from '../../../contract/errors.ts';
import type { Db } from '../../platform/database/database.ts';
import type { TemplateRow } from '../../platform/database/tables/captures.ts';
import type { RangeRow } from '../../platform/database/tables/ranges.ts';

/** The version that a team's range must have. Nothing for any other range. */
export async function pinnedVersionOf(db: Db, { eventId, templateId }: RangeRow) {
  if (!eventId) return undefined;
  const event = await db
    .selectFrom('events')
    .select('templateVersion')
    .where('id', '=', eventId)
    .where('templateId', '=', templateId)
    .executeTakeFirst();
  return event?.templateVersion;
}

export async function assertNotPinned(db: Db, template: TemplateRow, version: number, now: Date) {
  const event = await db
    .selectFrom('events')
    .select(['name', 'organisationId'])
    .where((row) => row.and({ templateId: template.id, templateVersion: version }))
    .where('closesAt', '>=', now)
    .orderBy('name')
    .executeTakeFirst();
  if (!event) return;
  const user =
    event.organisationId === template.organisationId
      ? `The event ${event.name}`
      : "Another organisation's event";
  throw new ApiError(
    'conflict',
    `${user} gives version ${version} to its teams. It can be deleted once the event has ended or moved to another version`,
  );
}
