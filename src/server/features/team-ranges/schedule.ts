import { sql } from 'kysely';
import { schedule } from '../../platform/jobs.ts';
import type { Services } from '../../platform/services.ts';
import { cleanUpTeamRanges } from './cleanup.ts';
import { announceProgress, resumeQueue } from './queue.ts';

/** Each team is launched once for a start, teams that join late included. What a manager then deletes stays so. */
export async function launchScheduled(services: Services) {
  const now = services.now();
  const queued = await services.db
    .updateTable('teams')
    .from('events')
    .set((row) => ({ launchedFor: row.ref('events.startsAt'), launchQueuedAt: now, launchRefusal: null }))
    .whereRef('events.id', '=', 'teams.eventId')
    .whereRef('teams.launchedFor', 'is distinct from', 'events.startsAt')
    .where('events.templateId', 'is not', null)
    .where(sql<Date>`starts_at - launch_lead_minutes * interval '1 minute'`, '<=', now)
    .where('events.closesAt', '>', now)
    .returning('teams.eventId')
    .execute();
  for (const { eventId } of queued) announceProgress(services, eventId);
  // This also picks up a queue whose job died with the server.
  await resumeQueue(services);
}

export const tendTeamRanges = schedule('tend-team-ranges', '* * * * *', async (services) => {
  await cleanUpTeamRanges(services);
  await launchScheduled(services);
});
