const LONGEST_TICK_MS = 30_000;

/** A system can make itself look starved, so the wait has an end all the same. */
const MOST_STRETCH = 30;

/**
 * A time limit for a system's work, which leaves out the time that a busy host keeps the system waiting.
 * `isStarved` is first asked when a third of the limit has passed, so work that ends in good time costs nothing.
 */
export function startDeadline(limitMs: number, isStarved?: () => Promise<boolean>) {
  const ticks = Math.max(3, Math.ceil(limitMs / LONGEST_TICK_MS));
  const expiry = new AbortController();
  let spent = { own: 0, all: 0 };
  let cleared = false;
  let timer = setTimeout(() => void tick(), limitMs / ticks);

  async function tick() {
    // A restart while the question is out makes its answer count for nothing.
    const counted = spent;
    const starved = await isStarved?.().catch(() => false);
    if (cleared || counted !== spent) return;
    spent.all += 1;
    if (!starved) spent.own += 1;
    if (spent.own >= ticks || spent.all >= ticks * MOST_STRETCH) expiry.abort();
    else timer = setTimeout(() => void tick(), limitMs / ticks);
  }

  return {
    signal: expiry.signal,
    /** Gives the work its whole time again. */
    restart: () => {
      spent = { own: 0, all: 0 };
      if (!cleared) timer.refresh();
    },
    clear: () => {
      cleared = true;
      clearTimeout(timer);
    },
  };
}
