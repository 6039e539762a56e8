const isNameUnder = (inner: string, outer: string) => inner === outer || inner.startsWith(`${outer}/`);

/**
 * Makes work on the same things take turns, in the order it was asked for. Things are named like paths,
 * and a name covers those below it: `range` waits for `range/a` and `range/b`, which run side by side.
 */
export function createLocks() {
  const queue = new Set<{ names: string[]; done: Promise<unknown> }>();

  return function withLocks<T>(names: string[], work: () => Promise<T>) {
    const ahead = [...queue].filter((other) =>
      other.names.some((theirs) =>
        names.some((ours) => isNameUnder(ours, theirs) || isNameUnder(theirs, ours)),
      ),
    );
    const done = Promise.allSettled(ahead.map((other) => other.done))
      .then(work)
      .finally(() => queue.delete(entry));
    const entry = { names, done };
    queue.add(entry);
    return done;
  };
}

export type WithLocks = ReturnType<typeof createLocks>;
