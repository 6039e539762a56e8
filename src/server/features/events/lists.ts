import { sql } from 'kysely';
import type * as api from '../../../contract/events/endpoints.ts';
import { RECENT_DAYS } from '../../../contract/events/entities.ts';
import type { Db } from '../../platform/database/database.ts';
import { containing, pageOf } from '../../platform/database/paging.ts';
import type { Call } from '../../platform/http/routes.ts';
import type { Services } from '../../platform/services.ts';
import { presentEvent } from './present.ts';

const DAY_MS = 24 * 60 * 60 * 1000;

function eventsMatching(db: Db, organisationId: string, search: string) {
  const pattern = containing(search);
  return db
    .selectFrom('events')
    .selectAll()
    .where('organisationId', '=', organisationId)
    .where((event) => event.or([event('name', 'ilike', pattern), event('description', 'ilike', pattern)]));
}

const entriesOf = (db: Db, userId: string) =>
  db.selectFrom('teamMembers').select('eventId').where('userId', '=', userId);

/** The ids of the events that someone takes part in. */
export const eventIdsOf = async (db: Db, userId: string) =>
  (await entriesOf(db, userId).execute()).map(({ eventId }) => eventId);

export async function listEvents({ db, now }: Services, { actor, input }: Call<typeof api.listEvents>) {
  const matching = eventsMatching(db, actor.organisationId, input.search)
    .$if(!input.old, (query) =>
      query.where('closesAt', '>=', new Date(now().getTime() - RECENT_DAYS * DAY_MS)),
    )
    .orderBy('endsAt', 'desc')
    .orderBy('id');
  const { rows, pagination } = await pageOf(matching, input);
  return { Events: rows.map(presentEvent), pagination };
}

export async function listOwnEvents({ db, now }: Services, { actor, input }: Call<typeof api.listOwnEvents>) {
  const matching = eventsMatching(db, actor.organisationId, input.search)
    .where('id', 'in', entriesOf(db, actor.userId))
    // Running and upcoming ones by their start. Ended ones have none here, and so come last.
    .orderBy(sql`case when closes_at >= ${now()} then starts_at end`)
    .orderBy('endsAt', 'desc')
    .orderBy('id');
  const { rows, pagination } = await pageOf(matching, input);
  return { Events: rows.map(presentEvent), pagination };
}
