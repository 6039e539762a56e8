import type { EventControl } from '../../../contract/exercises/events/entities.ts';
import { useClock } from '../../ui/clock.ts';
import { Notice } from '../../ui/Notice.tsx';
import { useClockSkew } from '../events/event-clock.ts';
import { useEvent } from '../events/queries.ts';

export const useFrozen = ({ FreezeTime = Infinity }: EventControl, skew: number) =>
  useClock((now) => FreezeTime <= now + skew);

export function FreezeNotice() {
  if (!useFrozen(useEvent(), useClockSkew())) return null;
  return (
    <Notice tone="info" title="Scores are frozen">
      What you solve still counts and gets its tick. The points appear at the reveal.
    </Notice>
  );
}
