import { useSuspenseQuery } from '@tanstack/react-query';
import { redirect, useParams } from '@tanstack/react-router';
import { createContext, use } from 'react';
import type { InputOf, OutputOf } from '../../../contract/endpoint.ts';
import { getEvent, listEvents, listOwnEvents } from '../../../contract/exercises/events/endpoints.ts';
import { hasCode } from '../../api/client.ts';
import { apiQuery, load } from '../../api/query.ts';
import type { ListParams } from '../../ui/list.ts';

export type EventDetails = OutputOf<typeof getEvent>;

export const eventsQuery = (params: InputOf<typeof listEvents>) =>
  apiQuery(listEvents, params, { topics: [{ topic: 'event' }], poll: 'slow' });

export const ownEventsQuery = (params: ListParams) =>
  apiQuery(listOwnEvents, params, { topics: [{ topic: 'event' }], poll: 'slow' });

const eventQuery = (eventId: string) =>
  apiQuery(getEvent, { eventId }, { topics: [{ topic: 'event', id: eventId }], poll: 'slow' });

export const isEventGone = (error: unknown) =>
  hasCode(error, 'event_not_found', 'not_found', 'invalid_input');

/** For loaders. An event that is gone, or not this user's, leads back to a list. */
export async function loadEvent(eventId: string, list: '/events/a' | '/events/p') {
  try {
    return await load(eventQuery(eventId));
  } catch (error) {
    if (isEventGone(error)) throw redirect({ to: list, replace: true });
    throw error;
  }
}

/** Names the event on a page whose address does not. */
export const EventScope = createContext<string | undefined>(undefined);

export function useEventQuery() {
  const { eventId = '' } = useParams({ strict: false });
  return useSuspenseQuery(eventQuery(use(EventScope) ?? eventId));
}

/** The event of the page, anywhere below `/events/a/$eventId` or `/events/p/$eventId`. */
export const useEvent = () => useEventQuery().data;
