// How much of the server one caller may hold. It is counted in memory, since one server serves an installation.
import type { IncomingMessage, ServerResponse } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { LRUCache } from 'lru-cache';
import { ApiError, type ErrorCode } from '../../contract/errors.ts';
import { type Actor, manages } from './access/policy.ts';

/** A manager may be looking in on a whole class, and a whole class may share one address. */
type Tier = 'user' | 'manager' | 'address';

export interface Caller {
  key: string;
  tier: Tier;
}

export const callerOf = (actor: Actor): Caller => ({
  key: actor.userId,
  tier: manages(actor) ? 'manager' : 'user',
});

/** For those who are not signed in. */
export const callerAt = (address: string): Caller => ({ key: address, tier: 'address' });

export interface Allowance {
  name: string;
  most: Record<Tier, number>;
  code: ErrorCode;
  refusal: (most: number) => string;
}

const counted = (name: string, advice: string, user: number, address = 0): Allowance => ({
  name,
  most: { user, manager: 4 * user, address },
  code: 'connection_limit',
  refusal: (most) => `You have ${most} ${name}, which is the limit. ${advice}`,
});

export const CALLS = counted('calls under way', 'Wait for one to end.', 512, 8192);
export const COMMANDS = counted('commands running or unread', 'Wait for one to end.', 64);
export const STREAMS = counted('event streams open', 'Close one first.', 64, 4096);
export const TRANSFERS = counted('uploads and downloads under way', 'Wait for one to end.', 64, 2048);
export const APP_REQUESTS = counted('requests to apps open', 'Wait for one to end.', 256);

export const socketsUpTo = (most: number) =>
  counted('terminals, desktops and tunnels open', 'Close one first.', most);

const MEGABYTE = 1024 * 1024;

/** The JSON of large requests that have not been answered, and of large replies that have not been read. */
export const BODY_BYTES: Allowance = {
  name: 'bytes',
  most: { user: 64 * MEGABYTE, manager: 256 * MEGABYTE, address: 64 * MEGABYTE },
  code: 'rate_limited',
  refusal: (most) =>
    `Your unfinished requests and unread replies would take more than ${most / MEGABYTE} MB, which is the limit.`,
};

export const CALLS_A_SECOND: Record<Tier, number> = { user: 100, manager: 400, address: 2000 };

/** After a quiet spell, this many seconds' worth of calls go through at once. */
export const BURST_SECONDS = 20;

const LONGEST_WAIT_MS = 2000;

/** Node tells a reply nothing if it was still queued behind another when their connection closed. */
export function whenReplyIsOver({ socket }: IncomingMessage, response: ServerResponse, then: () => void) {
  if (response.destroyed || socket.destroyed) return then();
  const over = () => {
    socket.off('close', over);
    response.off('close', over);
    then();
  };
  socket.setMaxListeners(0).on('close', over);
  response.on('close', over);
}

export function createAllowances() {
  const held = new Map<string, number>();
  /** By caller, when all their calls so far would have begun at the allowed rate. */
  const paidUpAt = new LRUCache<string, number>({ max: 50_000 });

  function add(key: string, amount: number) {
    const total = (held.get(key) ?? 0) + amount;
    if (total === 0) held.delete(key);
    else held.set(key, total);
  }

  return {
    /** Counts something against its caller until the result is called, or refuses it. One alone always fits. */
    claim({ name, most, code, refusal }: Allowance, caller: Caller, amount = 1) {
      const key = `${name} ${caller.key}`;
      const before = held.get(key) ?? 0;
      if (before > 0 && before + amount > most[caller.tier])
        throw new ApiError(code, refusal(most[caller.tier]));
      add(key, amount);
      return () => add(key, -amount);
    },

    /** A call over the rate waits for its turn, so a script is slowed and only a flood is refused. */
    async waitForTurn({ key, tier }: Caller) {
      const now = performance.now();
      const turn = Math.max(paidUpAt.get(key) ?? -Infinity, now - BURST_SECONDS * 1000);
      if (turn - now > LONGEST_WAIT_MS)
        throw new ApiError(
          'rate_limited',
          `Too many calls. The limit is ${CALLS_A_SECOND[tier]} a second. Try again in 2 seconds.`,
        );
      paidUpAt.set(key, turn + 1000 / CALLS_A_SECOND[tier]);
      if (turn > now) await sleep(turn - now);
    },
  };
}
