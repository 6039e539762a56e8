export class TimeUp extends Error {
  /** The limit struck late, so this process was not running, and the answer may have been waiting all along. */
  readonly stalled: boolean;

  constructor(stalled: boolean) {
    super('The time is up');
    this.stalled = stalled;
  }
}

/** Gives up on `work` after `ms`, or when the server stops, whether or not `work` heeds its signal. */
export async function withTimeLimit<T>(
  ms: number,
  stopping: AbortSignal,
  work: (over: AbortSignal) => Promise<T>,
) {
  stopping.throwIfAborted();
  const over = new AbortController();
  const cut = new Promise<never>((_, reject) => {
    const due = performance.now() + ms;
    const timer = setTimeout(() => reject(new TimeUp(performance.now() - due > STALL_MS)), ms);
    const stop = () => reject(new Error('The server is stopping'));
    stopping.addEventListener('abort', stop);
    over.signal.addEventListener('abort', () => {
      clearTimeout(timer);
      stopping.removeEventListener('abort', stop);
    });
  });
  return Promise.race([work(over.signal), cut]).finally(() => over.abort());
}

const STALL_MS = 1000;
