import { getStatus } from '../../../contract/installation/operator/status.ts';
import { apiQuery } from '../../api/query.ts';

/** Memory and load change without any event, so this is read on a clock as well. */
export const statusQuery = {
  ...apiQuery(getStatus, {}, { topics: [{ topic: 'hosting' }] }),
  refetchInterval: 2000,
};
