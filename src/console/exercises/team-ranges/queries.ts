import { useSuspenseQuery } from '@tanstack/react-query';
import type { InputOf, OutputOf } from '../../../contract/endpoint.ts';
import * as api from '../../../contract/exercises/team-ranges/endpoints.ts';
import type { Range } from '../../../contract/ranges/lifecycle/entities.ts';
import { apiQuery } from '../../api/query.ts';
import { useEvent } from '../events/queries.ts';

const following = (id: string, ...others: { topic: string }[]) => ({
  topics: [{ topic: 'range' }, { topic: 'event', id }, { topic: 'team-ranges', id }, ...others],
  poll: 'detail' as const,
});

export const teamRangesQuery = (input: InputOf<typeof api.listTeamRanges>) =>
  apiQuery(api.listTeamRanges, input, following(input.eventId, { topic: 'library' }));

export const plantingsQuery = (eventId: string, teamId: string) =>
  apiQuery(api.listPlantings, { eventId, teamId }, following(eventId));

export const rehearsalQuery = (eventId: string) =>
  apiQuery(api.getRehearsal, { eventId }, following(eventId));

export const ownRangeQuery = (EventId: string) =>
  apiQuery(api.getRangeDetails, { EventId }, following(EventId));

export type OwnRange = OutputOf<typeof api.getRangeDetails>;

export const isLaunched = (own: OwnRange): own is OwnRange & Range => own.VpcId !== undefined;

/** The range of this participant's team, or what is known of it before its launch. */
export const useOwnRange = () => useSuspenseQuery(ownRangeQuery(useEvent().EventId)).data;

/** It asks AWS for its quotas, so it does not follow every change of a range. */
export const eventHostsQuery = (eventId: string) =>
  apiQuery(api.getEventHosts, { eventId }, { topics: [{ topic: 'event', id: eventId }], poll: 'slow' });
