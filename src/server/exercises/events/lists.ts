import { sql } from 'kysely';
import type * as api from '../../../contract/exercises/events/endpoints.ts';
import { RECENT_DAYS } from '../../../contract/exercises/events/entities.ts';
import { DAY_MS } from '../../../contract/units.ts';
import type { Db } from '../../platform/database/database.ts';
import { containing, pageOf } from '../../platform/database/paging.ts';
import { presentEvent } from '../model/events.ts';
import type { Handler } from '../services.ts';

function eventsMatching(db: Db, organisationId: string, search: string) {
  const pattern = containing(search);
  return db
    .selectFrom('events')
    .selectAll()
    .where('organisationId', '=', organisationId)
    .where((event) => event.or([event('name', 'ilike', pattern), event('description', 'ilike', pattern)]));
}

async function pageOfEvents(events: ReturnType<typeof eventsMatching>, page: Parameters<typeof pageOf>[1]) {
  const { rows, pagination } = await pageOf(events.orderBy('endsAt', 'desc').orderBy('id'), page);
  return { Events: rows.map(presentEvent), pagination };
}

const entriesOf = (db: Db, userId: string) =>
  db.selectFrom('teamMembers').select('eventId').where('userId', '=', userId);

/** The ids of the events that someone takes part in. */
export const eventIdsOf = async (db: Db, userId: string) =>
  (await entriesOf(db, userId).execute()).map(({ eventId }) => eventId);

export const listEvents: Handler<typeof api.listEvents> = async ({ db, now }, { actor, input }) => {
  const matching = eventsMatching(db, actor.organisationId, input.search).$if(!input.old, (query) =>
    query.where('closesAt', '>=', new Date(now().getTime() - RECENT_DAYS * DAY_MS)),
  );
  return pageOfEvents(matching, input);
};

export const listOwnEvents: Handler<typeof api.listOwnEvents> = async ({ db, now }, { actor, input }) => {
  const matching = eventsMatching(db, actor.organisationId, input.search)
    .where('id', 'in', entriesOf(db, actor.userId))
    // Running and upcoming ones by their start. Ended ones have none here, and so come last.
    .orderBy(sql`case when closes_at >= ${now()} then starts_at end`);
  return pageOfEvents(matching, input);
};
