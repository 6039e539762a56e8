import type { Schedule } from '../../../contract/exercises/events/states.ts';
import type { Score } from '../../../contract/exercises/scoring/entities.ts';
import { MINUTE_MS } from '../../../contract/units.ts';

/** The stretch of time worth drawing: the scoring with some room around it, and never the future. */
export function timeSpan(scores: Pick<Score, 'Datapoints'>[], { StartTime, EndTime }: Schedule, now: number) {
  const times = scores.flatMap(({ Datapoints }) => Datapoints.map(({ x }) => x));
  const [first, last] = [Math.min(...times), Math.max(...times)];
  const busy = Math.max(last - first, MINUTE_MS);
  // The schedule may have been changed since, so it never cuts a datapoint off.
  const from = Math.min(first, Math.max(StartTime, first - busy / 10));
  const to = Math.max(last, Math.min(now, EndTime, last + busy / 3), from + 1000);
  return [from, to] as const;
}

/** Moves labels, given from the top down, until they are `gap` apart and none is below `floor`. */
export function spreadOut(wanted: number[], gap: number, floor: number) {
  let above = -Infinity;
  const pushedDown = wanted.map((y) => (above = Math.max(y, above + gap)));
  return pushedDown.map((y, index) => Math.min(y, floor - (wanted.length - 1 - index) * gap));
}
