import type { Problem } from '../../fields.ts';
import { type Schedule, whyNotPause } from '../events/states.ts';
import type { Pause } from '../scoring/entities.ts';

/** When an event has been played for so many minutes. Never, as far as is known, while a pause before that lasts. */
export function timeOfMinute(start: number, pauses: readonly Pause[], minute: number) {
  let time = start + minute * 60_000;
  for (const { From, To = Infinity } of pauses)
    if (From <= time && To > start) time += To - Math.max(From, start);
  return time;
}

export const whyNotFire = (event: Schedule & { Paused: boolean }, now: number): Problem =>
  whyNotPause(event, now) ?? (event.Paused ? 'Event is paused.' : undefined);
