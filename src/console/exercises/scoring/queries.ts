import type { InputOf } from '../../../contract/endpoint.ts';
import { listSubmissions } from '../../../contract/exercises/scoring/control.ts';
import { getScores } from '../../../contract/exercises/scoring/endpoints.ts';
import { apiQuery } from '../../api/query.ts';
import { listParams, type ListParams } from '../../ui/list.ts';

export function scoresQuery(input: InputOf<typeof getScores>) {
  const topics = ['scores', 'event'].map((topic) => ({ topic, id: input.eventId }));
  return apiQuery(getScores, input, { topics, poll: 'scores' });
}

/** What a participant sees, also when they are a manager. */
export const ownScoresQuery = (eventId: string, params: ListParams = listParams({})) =>
  scoresQuery({ eventId, ...params, admin: false });

export function submissionsQuery(input: InputOf<typeof listSubmissions>) {
  const topics = ['submissions', 'scores', 'event'].map((topic) => ({ topic, id: input.eventId }));
  return apiQuery(listSubmissions, input, { topics, poll: 'scores' });
}
