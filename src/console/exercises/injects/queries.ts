import {
  getEventInjects,
  getScenarioInjects,
  listAnnouncements,
  listInjectRuns,
} from '../../../contract/exercises/injects/endpoints.ts';
import { apiQuery } from '../../api/query.ts';

const injectsOf = (id: string) => ({ topics: ['injects', 'event'].map((topic) => ({ topic, id })) });

export const eventInjectsQuery = (eventId: string) =>
  apiQuery(getEventInjects, { eventId }, injectsOf(eventId));

export const injectRunsQuery = (eventId: string, injectId: string, page: number) =>
  // Why a run waits depends on its team's range.
  apiQuery(
    listInjectRuns,
    { eventId, injectId, page },
    { topics: [...injectsOf(eventId).topics, { topic: 'range' }] },
  );

export const scenarioInjectsQuery = (id: string) =>
  apiQuery(getScenarioInjects, { id }, { topics: [{ topic: 'scenario', id }], poll: 'slow' });

export const announcementsQuery = (eventId: string) =>
  apiQuery(
    listAnnouncements,
    { eventId },
    { topics: [{ topic: 'announcements', id: eventId }], poll: 'scores' },
  );
