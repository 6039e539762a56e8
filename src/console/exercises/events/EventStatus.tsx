import type { EventStatus, Schedule } from '../../../contract/exercises/events/states.ts';
import { StatusBadge } from '../../ui/StatusBadge.tsx';
import { Time } from '../../ui/Time.tsx';

interface Props {
  event: Schedule;
  status: EventStatus;
}

function lookOf({ event: { StartTime, EndTime, PauseTime }, status }: Props) {
  if (status === 'Upcoming') return { word: status, tone: 'info', verb: 'Starts', at: StartTime } as const;
  if (status === 'Ended') return { word: status, tone: 'neutral', verb: 'Ended', at: EndTime } as const;
  return PauseTime === undefined
    ? ({ word: status, tone: 'success', verb: 'Ends', at: EndTime } as const)
    : ({ word: 'Paused', tone: 'warning', verb: 'Paused since', at: PauseTime } as const);
}

export function EventBadge(props: Props) {
  const { tone, word } = lookOf(props);
  return <StatusBadge tone={tone}>{word}</StatusBadge>;
}

/** The moment that matters next, or last. */
export function EventMoment(props: Props) {
  const { verb, at } = lookOf(props);
  return (
    <span>
      {verb} <Time at={at} />
    </span>
  );
}
