// Firing only stamps the inject, once. `runs.ts` then finds the teams where its action has yet to run.
import { ApiError } from '../../../contract/errors.ts';
import { timeOfMinute, whyNotFire } from '../../../contract/exercises/injects/timing.ts';
import { audienceOfEvent, managesEvent } from '../../platform/access/event-access.ts';
import type { Db } from '../../platform/database/database.ts';
import type { EventRow } from '../../platform/database/tables/events.ts';
import { controlOf, scheduleOf } from '../model/events.ts';
import { announceEvent } from '../scoring/change.ts';
import type { ExerciseServices } from '../services.ts';

export const whyNotNow = (event: EventRow, now: Date) =>
  whyNotFire({ ...scheduleOf(event), ...controlOf(event) }, now.getTime());

/** Participants do not hear of it, since an inject may be meant as a surprise. It also wakes the timekeeper. */
export const injectsChanged = (services: ExerciseServices, event: EventRow) =>
  announceEvent(services, event.id, (actor) => managesEvent(actor, event));

export async function announcementsChanged({ db, changes }: ExerciseServices, eventId: string) {
  changes.publish({ topic: 'announcements', id: eventId }, await audienceOfEvent(db, eventId));
}

export function findInject(db: Db, eventId: string, id: string) {
  return db
    .selectFrom('injects')
    .selectAll()
    .where((inject) => inject.and({ id, listId: eventId }))
    .executeTakeFirstOrThrow(() => new ApiError('not_found', 'could not find inject'));
}

export async function fire(services: ExerciseServices, event: EventRow, injectId: string) {
  const fired = await services.db
    .updateTable('injects')
    .set({ firedAt: services.now() })
    .where('id', '=', injectId)
    .where('firedAt', 'is', null)
    .returning('announcement')
    .executeTakeFirst();
  if (!fired) return;
  injectsChanged(services, event);
  if (fired.announcement) await announcementsChanged(services, event.id);
}

/** Fires what is due, late if the server was down, and gives the time of the next. */
export async function fireDue(services: ExerciseServices) {
  const timed = await services.db
    .selectFrom('injects')
    .innerJoin('events', 'events.id', 'injects.listId')
    .selectAll('events')
    .select(['injects.id as injectId', 'minute'])
    .where('firedAt', 'is', null)
    .where('minute', 'is not', null)
    .where('endsAt', '>', services.now())
    .$narrowType<{ minute: number }>()
    .orderBy('minute')
    .orderBy('position')
    .execute();

  let next = Infinity;
  for (const { injectId, minute, ...event } of timed) {
    const due = timeOfMinute(event.startsAt.getTime(), event.pauses, minute);
    if (due > services.now().getTime()) next = Math.min(next, due);
    else if (!whyNotNow(event, services.now())) await fire(services, event, injectId);
  }
  return next;
}
