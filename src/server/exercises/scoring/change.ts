import { isDeepStrictEqual } from 'node:util';
import { ApiError } from '../../../contract/errors.ts';
import type { Audience } from '../../platform/access/changes.ts';
import { audienceOfEvent, eventNotFound } from '../../platform/access/event-access.ts';
import { type Db, selectRow, type Tx } from '../../platform/database/database.ts';
import type { EventRow } from '../../platform/database/tables/events.ts';
import { watchWrites } from '../../platform/database/writes.ts';
import { cleanUpTeamRanges } from '../model/team-ranges.ts';
import type { ExerciseServices } from '../services.ts';
import { storedBoardOf } from './board.ts';
import { type Contest, isFrozen } from './contest.ts';
import { loadContest } from './load.ts';

// A freeze begins by the clock, with nothing written. The first write after that stores the board as it stood, so
// that nothing later can show through it: no revoked solve, no late round, no change to a flag's value.
async function pinFrozenBoard(db: Db, contest: Contest, now: Date) {
  const { id: eventId, freezesAt: frozenAt } = contest.event;
  if (contest.pinned || !frozenAt || !isFrozen(contest.event, now)) return;
  const board = contest.boardAt(now);
  await db
    .insertInto('frozenBoards')
    .values({ eventId, frozenAt, board: JSON.stringify(storedBoardOf(board, contest.flagList.Flags)) })
    .onConflict((conflict) => conflict.doNothing())
    .execute();
  contest.pinned = board;
}

/** The same for a transaction that holds the event's lock, and so cannot wait for the contest's turn. */
async function pinBeforeChange({ secrets, now }: ExerciseServices, tx: Tx, event: EventRow) {
  if (!isFrozen(event, now())) return;
  const stored = tx
    .selectFrom('frozenBoards')
    .select('eventId')
    .where((row) => row.and({ eventId: event.id, frozenAt: event.freezesAt ?? undefined }));
  if (await stored.executeTakeFirst()) return;
  const contest = await loadContest(tx, secrets, event.id);
  if (contest) await pinFrozenBoard(tx, contest, now());
}

/** The one way to write what teams score. `work` runs alone with the contest, and teaches it what it stores. */
export const changeScores = <T>(
  services: ExerciseServices,
  eventId: string,
  work: (contest: Contest) => Promise<T>,
) =>
  services.contests.withContestLock(eventId, async (contest) => {
    if (!contest) throw eventNotFound();
    try {
      await pinFrozenBoard(services.db, contest, services.now());
      return await work(contest);
    } catch (error) {
      // The commit may have happened all the same, so only the database knows the score now.
      if (!(error instanceof ApiError)) services.contests.invalidate(eventId);
      throw error;
    }
  });

type Work<T> = (tx: Tx, event: EventRow) => Promise<T>;

export function announceEvent({ changes }: ExerciseServices, eventId: string, audience: Audience) {
  changes.publish({ topic: 'event', id: eventId }, audience);
}

async function changeAndAnnounce<T>(services: ExerciseServices, eventId: string, work: Work<T>) {
  const { result, changed, before, after } = await services.db.transaction().execute(async (tx) => {
    const stored = selectRow(tx, 'events', eventId);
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
export const changeEvent = async <T>(services: ExerciseServices, eventId: string, work: Work<T>) =>
  (await changeAndAnnounce(services, eventId, work)).result;

/** For a change that may take someone's access away: what they have open is checked again, and a team that went loses its range. */
export async function changeAccess<T>(services: ExerciseServices, eventId: string, work: Work<T>) {
  const { result, changed } = await changeAndAnnounce(services, eventId, work);
  if (changed) services.authenticator.accessChanged();
  await cleanUpTeamRanges(services);
  return result;
}
