import { MINUTE_MS } from '../../../contract/units.ts';

const EVERY_MS = 5 * MINUTE_MS;
const AWAY_MS = 30 * MINUTE_MS;

/**
 * Reports how long ago the user's last input was: at once, every 5 minutes, and when they come back after
 * 30 minutes idle. So a forgotten tab keeps nothing on.
 */
export function reportPresence(report: (idleMs: number) => void, activity: EventTarget) {
  let lastInput = Date.now();
  function onInput() {
    if (Date.now() - lastInput >= AWAY_MS) report(0);
    lastInput = Date.now();
  }

  const listening = new AbortController();
  for (const type of ['pointermove', 'pointerdown', 'keydown', 'wheel'])
    activity.addEventListener(type, onInput, { signal: listening.signal, capture: true, passive: true });
  const timer = setInterval(() => report(Math.max(0, Date.now() - lastInput)), EVERY_MS);
  report(0);

  return () => {
    listening.abort();
    clearInterval(timer);
  };
}
