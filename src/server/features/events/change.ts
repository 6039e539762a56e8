import { isDeepStrictEqual } from 'node:util';
import { audienceOfEvent, eventNotFound } from '../../access/event-access.ts';
import type { Audience } from '../../platform/changes.ts';
import type { Tx } from '../../platform/database/database.ts';
import type { EventRow } from '../../platform/database/tables/events.ts';
import { watchWrites } from '../../platform/database/writes.ts';
import type { Services } from '../../platform/services.ts';
import { pinBeforeChange } from '../scoring/freeze.ts';
import { cleanUpTeamRanges } from '../team-ranges/cleanup.ts';

type Work<T> = (tx: Tx, event: EventRow) => Promise<T>;

export function announceEvent({ changes }: Services, eventId: string, audience: Audience) {
  changes.publish({ topic: 'event', id: eventId }, audience);
}

async function changeAndAnnounce<T>(services: Services, eventId: string, work: Work<T>) {
  const { result, changed, before, after } = await services.db.transaction().execute(async (tx) => {
    const stored = tx.selectFrom('events').selectAll().where('id', '=', eventId);
    const event = await stored.forNoKeyUpdate().executeTakeFirstOrThrow(eventNotFound);
    await pinBeforeChange(services, tx, event);
    const [original, audience] = [structuredClone(event), await audienceOfEvent(tx, eventId)];
    const watched = watchWrites(tx, 'events');
    return {
      result: await work(watched.tx, event),
      changed: watched.hasWritten() || !isDeepStrictEqual(original, await stored.executeTakeFirst()),
      before: audience,
      after: await audienceOfEvent(tx, eventId),
    };
  });
  if (changed) {
    services.contests.invalidate(eventId);
    announceEvent(services, eventId, (actor) => before(actor) || after(actor));
    // Whoever came or went has another list of events.
    services.changes.publish({ topic: 'user' }, (actor) => before(actor) !== after(actor));
  }
  return { result, changed };
}

/**
 * The one way to change an event, its teams or its flags. It holds the event's lock. If anything changed, it has the
 * standings worked out afresh and tells everyone who took part before or does now.
 */
export const changeEvent = async <T>(services: Services, eventId: string, work: Work<T>) =>
  (await changeAndAnnounce(services, eventId, work)).result;

/** For a change that may take someone's access away: what they have open is checked again, and a team that went loses its range. */
export async function changeAccess<T>(services: Services, eventId: string, work: Work<T>) {
  const { result, changed } = await changeAndAnnounce(services, eventId, work);
  if (changed) services.authenticator.accessChanged();
  await cleanUpTeamRanges(services);
  return result;
}
