import { ApiError } from '../../../contract/errors.ts';
import type { DocumentAbilities } from '../../../contract/ranges/documents/entities.ts';
import type { Db } from '../database/database.ts';
import type { EventRow } from '../database/tables/events.ts';
import type { Audience } from './changes.ts';
import { type Actor, manages } from './policy.ts';

export const eventNotFound = () => new ApiError('event_not_found', 'could not find event');

export const managesEvent = (actor: Actor, event: Pick<EventRow, 'organisationId'>) =>
  manages(actor) && actor.organisationId === event.organisationId;

export const scoresPrivately = (event: EventRow) => event.privateScoring || event.course;

/** An event is not found by those who neither manage it nor take part. */
async function visibleEvent(db: Db, actor: Actor, eventId: string) {
  const event = await db
    .selectFrom('events')
    .leftJoin('teamMembers', (join) =>
      join.onRef('teamMembers.eventId', '=', 'events.id').on('teamMembers.userId', '=', actor.userId),
    )
    .selectAll('events')
    .select('teamMembers.teamId')
    .where('events.id', '=', eventId)
    .where('organisationId', '=', actor.organisationId)
    .executeTakeFirst();
  if (!event || !(event.teamId || manages(actor))) throw eventNotFound();
  return event;
}

/** For managers. */
export async function accessEvent(db: Db, actor: Actor, eventId: string) {
  const event = await visibleEvent(db, actor, eventId);
  if (!manages(actor)) throw new ApiError('forbidden', 'Only managers can do that');
  return event;
}

/** Participants get the brief and its files at the start, and the debrief at the end. */
export async function eventDocumentAbilities(
  { db, now }: { db: Db; now: () => Date },
  actor: Actor,
  eventId: string,
): Promise<DocumentAbilities> {
  const { startsAt, closesAt } = await visibleEvent(db, actor, eventId);
  const canEdit = manages(actor);
  if (!canEdit && now() < startsAt) throw new ApiError('forbidden', 'Event has not started.');
  return { canEdit, canViewAdminFiles: canEdit, canViewAdminReadme: canEdit || now() > closesAt };
}

export async function audienceOfEvent(db: Db, eventId: string): Promise<Audience> {
  const rows = await db
    .selectFrom('events')
    .leftJoin('teamMembers', 'teamMembers.eventId', 'events.id')
    .select(['organisationId', 'userId'])
    .where('events.id', '=', eventId)
    .execute();
  const [event] = rows;
  const participants = new Set(rows.map(({ userId }) => userId));
  return (actor) => participants.has(actor.userId) || (event !== undefined && managesEvent(actor, event));
}
