let pauses: Promise<unknown> = Promise.resolve();

/** Holds refreshes back until the returned function is called. None is lost. */
export function pauseRefreshes() {
  let resume = () => {};
  const pause = new Promise<void>((resolve) => (resume = resolve));
  pauses = pauses.then(() => pause);
  return resume;
}

export const latestPause = () => pauses;
