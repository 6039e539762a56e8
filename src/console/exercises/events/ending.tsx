import {
  isCleanupDue,
  type Schedule,
  scheduleProblem,
  statusAt,
} from '../../../contract/exercises/events/states.ts';
import { getHoldings } from '../../../contract/exercises/events/teams.ts';
import { call } from '../../api/client.ts';
import { Consequences } from '../../ranges/lifecycle/Consequences.tsx';
import { confirm } from '../../ui/confirm.tsx';
import { rangesInWords } from '../teams/holdings.ts';
import type { EventDetails } from './queries.ts';

interface Change {
  event: EventDetails;
  next: Schedule & { LabCleanupDelay: number };
  now: number;
  save: (deleteRanges: boolean) => void;
}

/** Saves an event's settings, after a question if they end it or delete its ranges at once. */
export async function saveAskingIfEnding({ event, next, now, save }: Change) {
  // The server refuses such times, and says why beside the field.
  if (scheduleProblem(next)) return save(false);
  const ends = statusAt(event, now) !== 'Ended' && statusAt(next, now) === 'Ended';
  const due =
    !isCleanupDue(event, event.LabCleanupDelay, now) && isCleanupDue(next, next.LabCleanupDelay, now);
  const lost = due ? rangesInWords(await call(getHoldings, { eventId: event.EventId })) : [];
  const deletes = lost.length > 0;
  if (!ends && !deletes) return save(false);

  confirm({
    title: ends ? `End ${event.Name} now?` : "Delete the teams' ranges now?",
    message: (
      <>
        {ends && 'That end has passed. Nothing scores any more, and participants get the debrief. '}
        {deletes && 'The cleanup delay is over, so the ranges go at once. Scores are kept.'}
        <Consequences lines={[{ label: 'Deleted for good', tone: 'critical', names: lost }]} />
      </>
    ),
    confirmLabel: deletes ? 'Save and delete' : 'End event',
    danger: true,
    typeName: deletes ? event.Name : undefined,
    onConfirm: () => Promise.resolve(save(deletes)),
  });
}
