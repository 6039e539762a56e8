import { expect, test } from 'vitest';
import { createLocks } from './locks.ts';

test('a name waits for those above and below it, and not for its neighbours', async () => {
  const withLocks = createLocks();
  const order: string[] = [];
  const note = (name: string) => withLocks([name], async () => void order.push(name));
  let finish = () => {};
  const slow = withLocks(['range/a'], () => new Promise<void>((resolve) => (finish = resolve)));

  await Promise.all([note('range/ab'), note('other')]);
  const later = [note('range'), note('range/b')];
  await note('other/c');
  expect(order).toEqual(['range/ab', 'other', 'other/c']);

  finish();
  await Promise.all([slow, ...later]);
  expect(order.slice(3)).toEqual(['range', 'range/b']);
});

test('a failure does not hold up the next turn', async () => {
  const withLocks = createLocks();
  const failed = withLocks(['a'], () => Promise.reject(new Error('No')));
  const next = withLocks(['a'], async () => 'yes');
  await expect(failed).rejects.toThrow('No');
  expect(await next).toBe('yes');
});
