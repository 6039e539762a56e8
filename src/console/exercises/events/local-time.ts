// A `datetime-local` input holds a time in the browser's zone, to the minute: `2027-03-01T09:00`.
import { DAY_MS } from '../../../contract/units.ts';

export function toLocalInput(epochMs: number) {
  const offsetMs = new Date(epochMs).getTimezoneOffset() * 60_000;
  return new Date(epochMs - offsetMs).toISOString().slice(0, 16);
}

/** For the API. What is not a time becomes empty, which the endpoint's schema then refuses. */
export function toInstant(local: string) {
  const date = new Date(local);
  return Number.isNaN(date.getTime()) ? '' : date.toISOString();
}

/** An end that a new start has overtaken moves to a day after that start. */
export function endFor(start: string, end: string) {
  const startsAt = Date.parse(start);
  return Date.parse(end) < startsAt ? toLocalInput(startsAt + DAY_MS) : end;
}
