// Many launches go through a queue that is stored with the teams. A few at a time keeps the server answering,
// has the first teams ready early, and lets each launch see how much room the earlier ones really left.
import { availableParallelism } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { sql } from 'kysely';
import { ApiError } from '../../../contract/errors.ts';
import { HostUnavailableError } from '../../../engine/provider.ts';
import { audienceOfEvent } from '../../platform/access/event-access.ts';
import { anyOf, type Db, updateRow } from '../../platform/database/database.ts';
import type { Job } from '../../platform/database/jobs.ts';
import { type ExerciseServices, job } from '../services.ts';
import { launchIfQueued } from './launch.ts';

const AT_ONCE = 3 * availableParallelism();
const POLL_MS = 50;
const UNFORESEEN = "The launch failed. The server's log says why.";

/** A job hands over to a new one after this long, so that it never holds up a shutdown. */
const SHIFT_MS = 2000;

/** For what changes a team's progress without changing a range. */
export function announceProgress({ changes, db }: ExerciseServices, eventId: string) {
  changes.publishSoon({ topic: 'team-ranges', id: eventId }, () => audienceOfEvent(db, eventId));
}

/** Those that have only just begun. The engine holds later ones back for as long as the host is really busy. */
async function bootingRanges(db: Db) {
  const { count } = await db
    .selectFrom('systems')
    .select(sql<number>`count(distinct range_id)::int`.as('count'))
    .where('settled', '=', false)
    .where('state', 'in', ['pending', 'starting'])
    .where('changedAt', '>', sql<Date>`now() - interval '10 seconds'`)
    .executeTakeFirstOrThrow();
  return count;
}

const waitingTeams = (db: Db) =>
  db
    .selectFrom('teams')
    .select(['id', 'eventId'])
    .where('launchQueuedAt', 'is not', null)
    .orderBy('launchQueuedAt')
    .orderBy('nameKey');

async function launchQueued(services: ExerciseServices, team: { id: string; eventId: string }) {
  try {
    await launchIfQueued(services, team);
  } catch (error) {
    // Whatever went wrong, the team leaves the queue, or it would hold up all who wait behind it.
    const foreseen = error instanceof ApiError || error instanceof HostUnavailableError;
    if (!foreseen) services.log.error({ err: error, teamId: team.id }, "Could not launch a team's range");
    await updateRow(services.db, 'teams', team.id, {
      launchQueuedAt: null,
      launchRefusal: foreseen ? error.message : UNFORESEEN,
    });
  }
  announceProgress(services, team.eventId);
}

export const workQueue: Job<object, ExerciseServices> = job('launch-team-ranges', async (services) => {
  const { db } = services;
  const handOverAt = Date.now() + SHIFT_MS;
  while (Date.now() < handOverAt) {
    if (services.reconciler.hasLaunchQueue() || (await bootingRanges(db)) >= AT_ONCE) {
      await sleep(POLL_MS);
      continue;
    }
    const next = await waitingTeams(db).limit(1).executeTakeFirst();
    if (!next) return;
    await launchQueued(services, next);
  }
  await resumeQueue(services);
});

export async function resumeQueue({ db, jobs }: ExerciseServices) {
  if (!(await waitingTeams(db).limit(1).executeTakeFirst())) return;
  await jobs.enqueue(db, workQueue, {});
  jobs.wake(workQueue);
}

export async function queueLaunches(services: ExerciseServices, eventId: string, teamIds: string[]) {
  await services.db
    .updateTable('teams')
    .set({ launchQueuedAt: services.now(), launchRefusal: null })
    .where('id', '=', anyOf(teamIds))
    .execute();
  announceProgress(services, eventId);
  await resumeQueue(services);
}

export async function cancelLaunches(services: ExerciseServices, eventId: string, teamIds: string[]) {
  await services.db
    .updateTable('teams')
    .set({ launchQueuedAt: null, launchRefusal: null })
    .where('id', '=', anyOf(teamIds))
    .execute();
  announceProgress(services, eventId);
}
