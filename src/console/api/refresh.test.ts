import { QueryObserver } from '@tanstack/react-query';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import type { Change } from '../../contract/changes.ts';
import { pauseRefreshes } from '../ui/refresh-pauses.ts';
import { queryClient } from './client.ts';
import { dependsOn, refreshWhere } from './refresh.ts';

beforeEach(() => void vi.useFakeTimers());
afterEach(() => {
  queryClient.clear();
  vi.useRealTimers();
});

/** A query on screen, whose reads see `source.value` as they begin and take half a second. */
function watch(topic: Change) {
  const source = { value: 0, reads: 0 };
  const observer = new QueryObserver(queryClient, {
    queryKey: [topic],
    meta: { topics: [topic] },
    queryFn() {
      source.reads += 1;
      const { value } = source;
      return new Promise((resolve) => setTimeout(() => resolve(value), 500));
    },
  });
  observer.subscribe(() => undefined);
  return { source, shown: () => observer.getCurrentResult().data };
}

const announce = (change: Change) => refreshWhere(dependsOn(change));

test('a burst of changes costs one read of each query that it names', async () => {
  const queries = [
    { topic: 'range', id: 'a' },
    { topic: 'range' },
    { topic: 'range', id: 'b' },
    { topic: 'hosting' },
  ].map(watch);
  await vi.advanceTimersByTimeAsync(1000);
  for (let count = 0; count < 20; count += 1) announce({ topic: 'range', id: 'a' });
  await vi.advanceTimersByTimeAsync(5000);
  expect(queries.map(({ source }) => source.reads)).toEqual([2, 2, 1, 1]);
});

test('a change during the first read is not lost', async () => {
  const { source, shown } = watch({ topic: 'range' });
  await vi.advanceTimersByTimeAsync(100);
  source.value = 1;
  announce({ topic: 'range' });
  await vi.advanceTimersByTimeAsync(5000);
  expect(shown()).toBe(1);
});

test('changes during a pause are read once, when the last pause has ended', async () => {
  const { source, shown } = watch({ topic: 'range' });
  for (const resume of [pauseRefreshes(), pauseRefreshes()]) {
    source.value += 1;
    announce({ topic: 'range' });
    await vi.advanceTimersByTimeAsync(5000);
    expect(shown()).toBe(0);
    resume();
  }
  await vi.advanceTimersByTimeAsync(5000);
  expect([shown(), source.reads]).toEqual([2, 2]);
});

test('changes that come faster than the server answers still reach the screen', async () => {
  const { source, shown } = watch({ topic: 'range' });
  for (source.value = 1; source.value < 50; source.value += 1) {
    announce({ topic: 'range' });
    await vi.advanceTimersByTimeAsync(100);
  }
  expect(shown()).toBeGreaterThan(35);
});
