import { expect, onTestFinished, test, vi } from 'vitest';
import { anEvent } from '../../../../test/support/events.ts';
import { useTestServer } from '../../../../test/support/server.ts';
import { updateEvent } from '../../../contract/exercises/events/endpoints.ts';
import { joinEvent, setJoinLink } from '../../../contract/exercises/events/joining.ts';
import { createChanges, everyone } from '../access/changes.ts';
import type { Actor } from '../access/policy.ts';

const server = useTestServer();

test('a join or a save that changes nothing is announced to nobody', async () => {
  const manager = await server.addUser({ isManager: true });
  const student = await server.addUser({ organisationId: manager.organisationId });
  const { eventId } = await anEvent(server, { manager });
  const code = (await manager.call(setJoinLink, { eventId, enabled: true })).JoinCode!;
  let announced = 0;
  onTestFinished(server.services.changes.subscribe(({ topic }) => topic === 'event' && (announced += 1)));

  for (const [change, total] of [
    [() => student.call(joinEvent, { code }), 1],
    [() => manager.call(updateEvent, { eventId, guessLimit: 7 }), 2],
  ] as const) {
    for (let n = 0; n < 3; n += 1) await change();
    expect(announced).toBe(total);
  }
});

test('a run of changes reaches a class as its first and its last, and each page only if it may hear', () => {
  vi.useFakeTimers({ toFake: ['setTimeout'] });
  onTestFinished(() => void vi.useRealTimers());
  const changes = createChanges(() => {});
  const heard = Array.from({ length: 200 }, (_, n) => {
    const ids: unknown[] = [];
    changes.follow({ actor: () => ({ userId: String(n) }) as Actor, send: ({ id }) => ids.push(id) });
    return ids;
  });

  changes.publish({ topic: 'event', id: 'a' }, everyone);
  for (let n = 0; n < 50; n += 1) {
    changes.publish({ topic: 'event', id: 'a' }, ({ userId }) => userId === String(n));
    vi.advanceTimersByTime(10);
  }
  changes.publish({ topic: 'event', id: 'b' }, everyone);
  expect(heard[0]).toEqual(['a', 'b']);
  vi.advanceTimersByTime(10_000);
  expect(heard.map(String)).toEqual(heard.map((_, n) => (n < 50 ? 'a,b,a' : 'a,b')));
});
