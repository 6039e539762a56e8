import { toRequest } from '../../../contract/endpoint.ts';
import { ApiError, rejectProblems } from '../../../contract/errors.ts';
import { getEventImage } from '../../../contract/exercises/events/endpoints.ts';
import type { EventControl, EventSummary } from '../../../contract/exercises/events/entities.ts';
import type { Schedule } from '../../../contract/exercises/events/states.ts';
import type { FlagInput } from '../../../contract/exercises/flags/entities.ts';
import { scoresPrivately } from '../../platform/access/event-access.ts';
import type { Db } from '../../platform/database/database.ts';
import type { EventRow } from '../../platform/database/tables/events.ts';

type Times = Pick<EventRow, 'startsAt' | 'endsAt'> & Partial<Pick<EventRow, 'pauses'>>;

export const scheduleOf = ({ startsAt, endsAt, pauses }: Times): Schedule => ({
  StartTime: startsAt.getTime(),
  EndTime: endsAt.getTime(),
  PauseTime: pauses?.find(({ To }) => To === undefined)?.From,
});

export const controlOf = ({ freezesAt, pauses }: EventRow): EventControl => ({
  FreezeTime: freezesAt?.getTime(),
  Paused: pauses.some(({ To }) => To === undefined),
});

export const presentEvent = (event: EventRow): EventSummary => ({
  EventId: event.id,
  Name: event.name,
  Description: event.description,
  ...scheduleOf(event),
  Image: event.imageId ? toRequest(getEventImage, { eventId: event.id, v: event.imageId }).url : undefined,
  PrivateScoring: scoresPrivately(event),
  Course: event.course,
  ...controlOf(event),
});

// A dynamic flag is planted in a team's range, and a check looks at one. Without a template neither could ever score.
const ADVICE = 'needs a range for each team. Choose a template in Settings first';

/** For an event without a template. */
export const assertNeedNoRanges = (flags: FlagInput[]) =>
  rejectProblems(
    Object.fromEntries(
      flags.flatMap(({ DynamicConfig, Check }, index) => [
        [`flags.${index}.DynamicConfig.System`, DynamicConfig && `A dynamic flag ${ADVICE}`] as const,
        [`flags.${index}.Check.System`, Check && `A check ${ADVICE}`] as const,
      ]),
    ),
    'wrong_state',
  );

export async function assertCanDropTemplate(db: Db, listId: string) {
  const flag = await db
    .selectFrom('flags')
    .select('name')
    .where('listId', '=', listId)
    .where((row) => row.or([row('sealedDynamicConfig', 'is not', null), row('sealedCheck', 'is not', null)]))
    .orderBy('position')
    .executeTakeFirst();
  if (!flag) return;
  const message = `${flag.name} needs a range for each team. Delete it, or give it a fixed answer, first`;
  throw ApiError.onField('templateId', message, 'conflict');
}
