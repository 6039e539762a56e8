import { EventEmitter } from 'node:events';
import pLimit, { type LimitFunction } from 'p-limit';
import type { Db } from '../../platform/database/database.ts';
import type { Secrets } from '../../platform/secrets.ts';
import type { Contest } from './contest.ts';
import { loadContest } from './load.ts';

/** Frees the memory of events that nobody looks at, and picks up people who were renamed. */
const KEEP_MS = 60_000;

interface Slot {
  /** Loading and writing take turns, so that a load can never miss a write that is under way. */
  turn: LimitFunction;
  waiting: number;
  contest?: Contest;
  expiry?: NodeJS.Timeout;
  /** Counts invalidations, which is how a load knows that it may have read old rows. */
  generation: number;
}

/** The events in use, in memory. One server owns the database, so nothing else can change them unseen. */
export function createContests(db: Db, secrets: Secrets) {
  const slots = new Map<string, Slot>();
  const news = new EventEmitter().setMaxListeners(0);

  function release(eventId: string, slot: Slot) {
    if (slot.waiting === 0 && !slot.contest) slots.delete(eventId);
  }

  function invalidate(eventId: string) {
    const slot = slots.get(eventId);
    if (slot) {
      clearTimeout(slot.expiry);
      slot.contest = undefined;
      slot.generation += 1;
      release(eventId, slot);
    }
    news.emit(eventId);
  }

  async function current(eventId: string, slot: Slot) {
    if (slot.contest) return slot.contest;
    const { generation } = slot;
    const contest = await loadContest(db, secrets, eventId);
    if (contest && generation === slot.generation) {
      slot.contest = contest;
      slot.expiry = setTimeout(() => invalidate(eventId), KEEP_MS).unref();
    }
    return contest;
  }

  /** Runs work alone with the contest. Whatever it stores in the database, it must teach the contest too. */
  async function withContestLock<T>(eventId: string, work: (contest: Contest | undefined) => T | Promise<T>) {
    const slot = slots.get(eventId) ?? { turn: pLimit(1), waiting: 0, generation: 0 };
    slots.set(eventId, slot);
    slot.waiting += 1;
    try {
      return await slot.turn(async () => work(await current(eventId, slot)));
    } finally {
      slot.waiting -= 1;
      release(eventId, slot);
    }
  }

  return {
    withContestLock,

    /** Nothing for an event that does not exist. Never call it inside a transaction: it may query. */
    get: async (eventId: string) =>
      slots.get(eventId)?.contest ?? withContestLock(eventId, (contest) => contest),

    /** Call after a commit that changes the event other than through `withContestLock`. */
    invalidate,

    /** Tells those who watch the event that its standings may have changed. */
    scored: (eventId: string) => void news.emit(eventId),

    watch(eventId: string, listener: () => void) {
      news.on(eventId, listener);
      return () => void news.off(eventId, listener);
    },
  };
}

export type Contests = ReturnType<typeof createContests>;
