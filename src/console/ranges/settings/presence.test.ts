import { expect, onTestFinished, test, vi } from 'vitest';
import { reportPresence } from './presence.ts';

const MINUTE = 60_000;

test('it reports idle time every 5 minutes, and at once after 30 minutes away', () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const page = new EventTarget();
  const reported: number[] = [];
  const stop = reportPresence((idleMs) => reported.push(idleMs / MINUTE), page);

  vi.advanceTimersByTime(3 * MINUTE);
  page.dispatchEvent(new Event('keydown'));
  vi.advanceTimersByTime(31 * MINUTE);
  page.dispatchEvent(new Event('pointermove'));
  stop();
  vi.advanceTimersByTime(60 * MINUTE);
  expect(reported).toEqual([0, 2, 7, 12, 17, 22, 27, 0]);
});
