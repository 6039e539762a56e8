import { getOperation, listOperations } from '../../../contract/ranges/operations/endpoints.ts';
import { apiQuery } from '../../api/query.ts';
import type { ListParams } from '../../ui/list.ts';

export const OPERATIONS_PER_PAGE = 10;

const withRange = (vpcId: string) => ({ topics: [{ topic: 'range', id: vpcId }], poll: 'detail' as const });

export const operationQuery = (vpcId: string, id: string) => apiQuery(getOperation, { id }, withRange(vpcId));

export const operationsQuery = (vpcId: string, params: Partial<ListParams>) =>
  apiQuery(listOperations, { vpcId, ...params }, withRange(vpcId));
