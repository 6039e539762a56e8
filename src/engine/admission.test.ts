import { beforeEach, expect, onTestFinished, test, vi } from 'vitest';
import { createAdmission } from './admission.ts';

beforeEach(() => {
  vi.useFakeTimers();
  return () => vi.useRealTimers();
});

/** Four launches, one after another, on a host with one core. */
async function launchesAt(load: { tasks: number }) {
  const admission = createAdmission({ load: async () => ({ cores: 1, ...load }) });
  onTestFinished(admission.close);
  const begun: string[] = [];
  for (const id of 'abcd')
    if (await admission.enter(id)) begun.push(id);
    else void admission.awaitTurn(id, new AbortController().signal).then(() => begun.push(id));
  return { ...admission, after: (ms: number) => vi.advanceTimersByTimeAsync(ms).then(() => begun.join('')) };
}

test('on an idle host nobody waits', async () => {
  expect(await (await launchesAt({ tasks: 1 })).after(0)).toBe('abcd');
});

test('on a busy host the oldest begins when another ends, and all when the load falls', async () => {
  const load = { tasks: 50 };
  const { after, update, hasQueue } = await launchesAt(load);
  expect([await after(5000), hasQueue()]).toEqual(['ab', true]);
  update('a', undefined);
  expect(await after(5000)).toBe('abc');
  load.tasks = 2;
  expect([await after(100), hasQueue()]).toEqual(['abcd', false]);
});

test('launches that never end on a host that stays busy do not stop the queue', async () => {
  const { after } = await launchesAt({ tasks: 50 });
  expect([await after(31_000), await after(31_000)]).toEqual(['abc', 'abcd']);
});
