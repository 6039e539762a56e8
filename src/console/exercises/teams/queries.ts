import { getJoinLink, getTeamCode, previewJoin } from '../../../contract/exercises/events/joining.ts';
import { getHoldings, listTeams, suggestParticipants } from '../../../contract/exercises/events/teams.ts';
import { apiQuery } from '../../api/query.ts';
import type { ListParams } from '../../ui/list.ts';

const following = (id: string) => ({
  topics: [{ topic: 'event', id }, { topic: 'people' }],
  poll: 'slow' as const,
});

export const teamsQuery = (eventId: string, params: Partial<ListParams>) =>
  apiQuery(listTeams, { eventId, ...params }, following(eventId));

export const candidatesQuery = (eventId: string, search: string) =>
  apiQuery(suggestParticipants, { eventId, search }, following(eventId));

export const holdingsQuery = (eventId: string) =>
  apiQuery(
    getHoldings,
    { eventId },
    { topics: [{ topic: 'event', id: eventId }, { topic: 'range' }], poll: 'slow' },
  );

export const teamCodeQuery = (teamId: string) => apiQuery(getTeamCode, { teamId }, { topics: [] });

export const joinLinkQuery = (eventId: string) => apiQuery(getJoinLink, { eventId }, following(eventId));

export const joinPreviewQuery = (code: string) => apiQuery(previewJoin, { code }, { topics: [] });
