import { useSuspenseQuery } from '@tanstack/react-query';
import { redirect, useParams } from '@tanstack/react-router';
import { getRange, listRanges } from '../../../contract/ranges/lifecycle/endpoints.ts';
import type { Range } from '../../../contract/ranges/lifecycle/entities.ts';
import { hasCode } from '../../api/client.ts';
import { apiQuery, load } from '../../api/query.ts';
import type { ListParams } from '../../ui/list.ts';

export const rangesQuery = (params: Partial<ListParams>) =>
  apiQuery(listRanges, params, { topics: [{ topic: 'range' }, { topic: 'hosting' }] });

export const rangeQuery = (vpcId: string) =>
  apiQuery(getRange, { vpcId }, { topics: [{ topic: 'range', id: vpcId }], poll: 'detail' });

export const isRangeGone = (error: unknown) => hasCode(error, 'range_not_found', 'not_found', 'forbidden');

/** For guards and loaders. A range that is gone, or not this user's, leads back to the list. */
export async function loadRange(vpcId: string) {
  try {
    return await load(rangeQuery(vpcId));
  } catch (error) {
    if (isRangeGone(error)) throw redirect({ to: '/labs', replace: true });
    throw error;
  }
}

/** A `beforeLoad` for the pages of a range that not everyone in it may use. */
export const requireRange =
  (allowed: (range: Range) => boolean) =>
  async ({ params: { vpcId } }: { params: { vpcId: string } }): Promise<void> => {
    if (!allowed(await loadRange(vpcId)))
      throw redirect({ to: '/labs/$vpcId', params: { vpcId }, replace: true });
  };

/** The range of the page, anywhere below `/labs/$vpcId`. */
export function useRange() {
  const { vpcId } = useParams({ from: '/_app/labs/$vpcId' });
  return useSuspenseQuery(rangeQuery(vpcId)).data;
}
