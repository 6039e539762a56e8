import { toRequest } from '../../../contract/endpoint.ts';
import { getEventImage } from '../../../contract/events/endpoints.ts';
import type { EventControl, EventSummary } from '../../../contract/events/entities.ts';
import type { Schedule } from '../../../contract/events/states.ts';
import { scoresPrivately } from '../../access/event-access.ts';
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
