import { getAws } from '../../../contract/hosts/aws/endpoints.ts';
import { apiQuery } from '../../api/query.ts';

export const awsQuery = apiQuery(
  getAws,
  {},
  { topics: [{ topic: 'hosting' }, { topic: 'range' }, { topic: 'library' }], poll: 'hosting' },
);
