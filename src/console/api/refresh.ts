import type { Query } from '@tanstack/react-query';
import type { Change } from '../../contract/changes.ts';
import { latestPause } from '../ui/refresh-pauses.ts';
import { queryClient } from './client.ts';

const BURST_MS = 60;
const waiting = new WeakSet<Query>();

/**
 * A burst of changes costs one read. A read in flight may predate the change, so it finishes first and is
 * then repeated: cancelling it instead would starve the page for as long as changes keep coming.
 */
async function refresh(query: Query) {
  if (waiting.has(query)) return;
  waiting.add(query);
  await new Promise((resolve) => setTimeout(resolve, BURST_MS));
  await Promise.allSettled([query.promise, latestPause()]);
  waiting.delete(query);
  await queryClient.invalidateQueries({ queryKey: query.queryKey, exact: true });
}

export function refreshWhere(predicate: (query: Query) => boolean) {
  for (const query of queryClient.getQueryCache().findAll({ predicate })) void refresh(query);
}

export const dependsOn = (change: Change) => (query: Query) =>
  (query.meta?.topics ?? []).some(
    ({ topic, id }) => topic === change.topic && (!id || !change.id || id === change.id),
  );
