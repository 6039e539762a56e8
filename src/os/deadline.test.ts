import { beforeEach, expect, test, vi } from 'vitest';
import { startDeadline } from './deadline.ts';

beforeEach(() => {
  vi.useFakeTimers();
  return () => vi.useRealTimers();
});

async function secondsUntilExpiry(isStarved: (second: number) => boolean) {
  const start = Date.now();
  const seconds = () => (Date.now() - start) / 1000;
  const { signal } = startDeadline(30_000, async () => isStarved(seconds()));
  await vi.runAllTimersAsync();
  expect(signal.aborted).toBe(true);
  return seconds();
}

test('only the time in which the system could have worked counts, and the wait always ends', async () => {
  expect(await secondsUntilExpiry(() => false)).toBe(30);
  expect(await secondsUntilExpiry((second) => second <= 200)).toBe(230);
  expect(await secondsUntilExpiry(() => true)).toBe(900);
});

test('a host that cannot say does not lengthen the wait', async () => {
  const { signal } = startDeadline(30_000, () => Promise.reject(new Error('The host is away')));
  await vi.advanceTimersByTimeAsync(30_000);
  expect(signal.aborted).toBe(true);
});

test('a restart gives the whole time again', async () => {
  const { signal, restart } = startDeadline(30_000);
  await vi.advanceTimersByTimeAsync(25_000);
  restart();
  await vi.advanceTimersByTimeAsync(29_000);
  expect(signal.aborted).toBe(false);
  await vi.advanceTimersByTimeAsync(1000);
  expect(signal.aborted).toBe(true);
});
