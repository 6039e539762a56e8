import { sql } from 'kysely';
import { ApiError } from '../../../contract/errors.ts';
import { anyOf, type Db } from '../../platform/database/database.ts';
import { deleteRange } from '../../ranges/lifecycle/delete.ts';
import type { ExerciseServices } from '../services.ts';

/** A team has at most one. */
export const rangesOfTeams = (db: Db, teams: { id: string }[]) =>
  db
    .selectFrom('ranges')
    .selectAll()
    .where('teamId', '=', anyOf(teams.map(({ id }) => id)))
    .where('deletion', 'is distinct from', 'forced');

/** Those that are not on their way out. */
export const rangesOfEvent = (db: Db, eventId: string) =>
  db.selectFrom('ranges').where('ranges.eventId', '=', eventId).where('deletion', 'is', null);

const RETRY_AFTER_MS = 60 * 60 * 1000;

/** Deletes the ranges whose team is gone, and those whose event ended longer ago than its cleanup delay. */
export async function cleanUpTeamRanges(services: ExerciseServices) {
  const { db, now } = services;
  const due = await db
    .selectFrom('ranges')
    .leftJoin('events', 'events.id', 'ranges.eventId')
    .select('ranges.id')
    .where('eventId', 'is not', null)
    .where((range) =>
      range.or([
        range('deletion', 'is', null),
        // Nobody watches a cleanup, so one that failed is asked for again.
        range('deletion', '=', 'requested')
          .and('failure', 'is not', null)
          .and('changedAt', '<', new Date(now().getTime() - RETRY_AFTER_MS)),
      ]),
    )
    .where((range) =>
      range.or([
        range('teamId', 'is', null),
        range('cleanupDelayDays', '>=', 0).and(
          sql<Date>`closes_at + cleanup_delay_days * interval '24 hours'`,
          '<',
          now(),
        ),
      ]),
    )
    .execute();

  for (const { id } of due) {
    await deleteRange(services, { rangeId: id, userId: null }).catch((error: unknown) => {
      // Someone else deleted it first.
      if (!(error instanceof ApiError)) throw error;
    });
  }
}
