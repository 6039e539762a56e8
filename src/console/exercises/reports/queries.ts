import { getReport } from '../../../contract/exercises/scoring/report.ts';
import { apiQuery } from '../../api/query.ts';

/** It does not follow each solve: a report is for reading, and a large one is costly to make. */
export const reportQuery = (eventId: string, teamId?: string) =>
  apiQuery(getReport, { eventId, teamId }, { topics: [{ topic: 'event', id: eventId }], poll: 'scores' });
