import { listTechniques } from '../../../contract/exercises/flags/techniques.ts';
import { apiQuery } from '../../api/query.ts';

export const techniquesQuery = {
  ...apiQuery(listTechniques, {}, { topics: [{ topic: 'techniques' }], poll: 'slow' }),
  staleTime: Infinity,
};
