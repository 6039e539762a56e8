import { statusAt } from '../../../contract/exercises/events/states.ts';
import { useClock } from '../../ui/clock.ts';
import { useEventQuery } from './queries.ts';

/** How far the server's clock, which decides when the page's event runs, is ahead of this computer's. */
export function useClockSkew() {
  const { data, dataUpdatedAt } = useEventQuery();
  return data.ServerTime - dataUpdatedAt;
}

export function useEventStatus() {
  const event = useEventQuery().data;
  const skew = useClockSkew();
  return useClock((now) => statusAt(event, now + skew));
}
