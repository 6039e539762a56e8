import { ApiError, rejectProblems } from '../../../contract/errors.ts';
import type { updateEvent as endpoint } from '../../../contract/events/endpoints.ts';
import { isCleanupDue, type Schedule, scheduleProblem, statusAt } from '../../../contract/events/states.ts';
import { accessTemplate } from '../../access/template-access.ts';
import type { Tx } from '../../platform/database/database.ts';
import type { EventRow } from '../../platform/database/tables/events.ts';
import type { Call } from '../../platform/http/routes.ts';
import type { Services } from '../../platform/services.ts';
import { assertCanDropTemplate } from '../flags/need-ranges.ts';
import { rangesOfEvent } from '../team-ranges/progress.ts';
import { assertCanChangeTemplate } from '../team-ranges/version.ts';
import { changeAccess } from './change.ts';
import { scheduleOf } from './present.ts';

/** Such an end would take effect unasked, at the moment of resuming. */
const endInPauseProblem = ({ EndTime, PauseTime }: Schedule, now: number) =>
  PauseTime !== undefined && EndTime <= now ? 'A paused event cannot end. Resume it first' : undefined;

async function assertKeepsRanges(tx: Tx, before: EventRow, after: EventRow, now: number) {
  const isDue = (event: EventRow) => isCleanupDue(scheduleOf(event), event.cleanupDelayDays, now);
  if (isDue(before) || !isDue(after)) return;
  const { length } = await rangesOfEvent(tx, before.id).select('id').execute();
  if (length === 0) return;
  const ranges = length === 1 ? "a team's range" : `the ranges of ${length} teams`;
  throw new ApiError(
    'conflict',
    `This would delete ${ranges} at once. To go ahead, confirm it with deleteRanges`,
  );
}

export async function updateEvent(services: Services, { actor, input }: Call<typeof endpoint>) {
  await changeAccess(services, input.eventId, async (tx, event) => {
    const now = services.now().getTime();
    const timing = {
      startsAt: new Date(input.start ?? event.startsAt),
      endsAt: new Date(input.end ?? event.endsAt),
      cleanupDelayDays: input.labCleanupDelay ?? event.cleanupDelayDays,
    };
    const schedule = scheduleOf({ ...event, ...timing });
    const endMoves = schedule.EndTime !== event.endsAt.getTime();
    rejectProblems({
      end: scheduleProblem(schedule) ?? (endMoves ? endInPauseProblem(schedule, now) : undefined),
    });
    if (!input.deleteRanges) await assertKeepsRanges(tx, event, { ...event, ...timing }, now);

    const { templateId = event.templateId } = input;
    const sameTemplate = (templateId || null) === event.templateId;
    if (templateId && !sameTemplate) {
      await accessTemplate(tx, actor, templateId, 'canView');
      await assertCanChangeTemplate(tx, event.id, templateId);
    }
    if (!templateId && !sameTemplate && statusAt(schedule, now) !== 'Ended')
      await assertCanDropTemplate(tx, event.id);

    await tx
      .updateTable('events')
      .set({
        ...(!sameTemplate && { templateId: templateId || null, templateVersion: null }),
        name: input.name,
        description: input.description,
        ...timing,
        privateScoring: input.privateScoring,
        course: input.course,
        guessLimit: input.guessLimit,
      })
      .where('id', '=', event.id)
      .execute();
  });
  return {};
}
