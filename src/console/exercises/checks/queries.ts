import { getOwnChecks, listTeamChecks } from '../../../contract/exercises/checks/endpoints.ts';
import { apiQuery } from '../../api/query.ts';
import type { ListParams } from '../../ui/list.ts';

const checksOf = (id: string) => ({
  topics: ['checks', 'event'].map((topic) => ({ topic, id })),
  poll: 'scores' as const,
});

export const ownChecksQuery = (eventId: string) => apiQuery(getOwnChecks, { eventId }, checksOf(eventId));

export const teamChecksQuery = (eventId: string, params: ListParams) =>
  apiQuery(listTeamChecks, { eventId, ...params }, checksOf(eventId));
