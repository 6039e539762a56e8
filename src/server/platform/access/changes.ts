import { EventEmitter, once } from 'node:events';
import type { Change } from '../../../contract/changes.ts';
import { ignoring } from '../../../os/errors.ts';
import type { Actor } from './policy.ts';

/** Who may hear of a change. */
export type Audience = (actor: Actor) => boolean;

export const everyone: Audience = () => true;

/** A burst of changes to one thing reaches the console as one. */
const BURST_MS = 50;

/** Each page that hears of a change reads again, so the more pages hear, the longer the next word of it waits. */
const QUIET_MS = { perPage: 5, longest: 2000 };

const keyOf = ({ topic, id }: Change) => `${topic} ${id}`;

interface Page {
  actor: () => Actor;
  send: (change: Change) => void;
}

/** Tells open consoles what to read again. Publish only after the change has committed. */
export function createChanges(onError: (error: unknown) => void) {
  const listeners = new Set<(change: Change) => void>();
  const pages = new Set<Page>();
  const waiting = new Set<string>();
  /** For each thing that was announced a moment ago, who has yet to hear of its changes since. */
  const batches = new Map<string, Audience[]>();
  const endings = new EventEmitter().setMaxListeners(0);

  function tellPages(change: Change, audiences: Audience[]) {
    const hearers = [...pages].filter(({ actor }) => audiences.some((audience) => audience(actor())));
    if (hearers.length === 0) return;
    for (const { send } of hearers) send(change);
    const batch: Audience[] = [];
    batches.set(keyOf(change), batch);
    setTimeout(
      () => {
        batches.delete(keyOf(change));
        tellPages(change, batch);
      },
      Math.min(QUIET_MS.longest, hearers.length * QUIET_MS.perPage),
    ).unref();
  }

  function publish(change: Change, audience: Audience) {
    for (const listener of listeners) listener(change);
    const batch = batches.get(keyOf(change));
    if (batch) batch.push(audience);
    else tellPages(change, [audience]);
  }

  return {
    publish,

    /** For things that change often: the audience is looked up once a burst, and only if anyone listens. */
    publishSoon(change: Change, findAudience: () => Promise<Audience>) {
      const key = keyOf(change);
      if (waiting.has(key)) return;
      waiting.add(key);
      setTimeout(() => {
        waiting.delete(key);
        if (listeners.size + pages.size === 0) return;
        findAudience().then((audience) => publish(change, audience), onError);
      }, BURST_MS).unref();
    },

    /** Wakes the calls that are waiting for this operation. */
    operationEnded: (operationId: string) => void endings.emit(operationId),

    /** Resolves when the operation is said to have ended, or the time is up. */
    async untilEnded(operationId: string, limitMs: number) {
      await once(endings, operationId, { signal: AbortSignal.timeout(limitMs) }).catch(ignoring('ABORT_ERR'));
    },

    /** An open page hears of the changes that its user may see, in batches. */
    follow(page: Page) {
      pages.add(page);
      return () => void pages.delete(page);
    },

    /** The server's own parts hear of every change at once. */
    subscribe(listener: (change: Change) => void) {
      listeners.add(listener);
      return () => void listeners.delete(listener);
    },
  };
}

export type Changes = ReturnType<typeof createChanges>;
