import { sql } from 'kysely';
import { ApiError } from '../../../contract/errors.ts';
import type { updateTeamRangeSettings as endpoint } from '../../../contract/exercises/team-ranges/endpoints.ts';
import type { TeamRangeSettings } from '../../../contract/exercises/team-ranges/entities.ts';
import { MALWARE_STAYS_IN } from '../../../contract/ranges/systems/virtual-machines.ts';
import { type Tx, updateRow } from '../../platform/database/database.ts';
import type { EventRow } from '../../platform/database/tables/events.ts';
import { rangeChanged, wantRange } from '../../ranges/model/intent.ts';
import { openOperation } from '../../ranges/model/operations.ts';
import { cleanUpTeamRanges } from '../model/team-ranges.ts';
import { changeEvent } from '../scoring/change.ts';
import { type ExerciseServices, type Handler, schedule } from '../services.ts';
import { assertCanHostEvent } from './hosting.ts';
import { announceProgress, resumeQueue } from './queue.ts';

/** Each team is launched once for a start, teams that join late included. What a manager then deletes stays so. */
async function launchScheduled(services: ExerciseServices) {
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

export const presentSettings = (event: EventRow): TeamRangeSettings => ({
  SelfLaunch: event.selfLaunch,
  SelfReset: event.selfReset,
  Internet: event.rangeInternet,
  ContainsMalware: event.containsMalware || undefined,
  Host: event.rangeHost ?? undefined,
  LaunchLeadMinutes: event.launchLeadMinutes ?? undefined,
});

async function switchInternet(tx: Tx, eventId: string, internet: boolean, userId: string) {
  const ranges = await tx
    .selectFrom('ranges')
    .select(['id', 'organisationId'])
    .where((range) => range.and({ eventId, internet: !internet }))
    .where('deletion', 'is', null)
    .forNoKeyUpdate()
    .execute();
  for (const range of ranges) {
    const title = `Turn the Internet ${internet ? 'on' : 'off'}`;
    const operationId = await openOperation(tx, { range, userId, title });
    await wantRange({ tx, operationId }, range.id, { internet });
  }
  return ranges;
}

export const updateSettings: Handler<typeof endpoint> = async (services, { actor, input }) => {
  const switched = await changeEvent(services, input.eventId, async (tx, event) => {
    const { selfLaunch, selfReset, launchLeadMinutes, host, internet = event.rangeInternet } = input;
    if (internet && event.containsMalware) throw ApiError.onField('internet', MALWARE_STAYS_IN, 'conflict');
    if (host && host !== event.rangeHost) await assertCanHostEvent(services, tx, event, host);
    await updateRow(tx, 'events', event.id, {
      selfLaunch,
      selfReset,
      launchLeadMinutes,
      rangeInternet: internet,
      rangeHost: host,
    });
    return internet === event.rangeInternet ? [] : switchInternet(tx, event.id, internet, actor.userId);
  });
  for (const { id } of switched) rangeChanged(services, id);
  await launchScheduled(services);
};
