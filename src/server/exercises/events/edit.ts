import { ApiError, rejectProblems } from '../../../contract/errors.ts';
import type * as api from '../../../contract/exercises/events/endpoints.ts';
import type { updateEvent as endpoint } from '../../../contract/exercises/events/endpoints.ts';
import {
  isCleanupDue,
  type Schedule,
  scheduleProblem,
  statusAt,
} from '../../../contract/exercises/events/states.ts';
import { accessEvent, managesEvent } from '../../platform/access/event-access.ts';
import { accessTemplate } from '../../platform/access/template-access.ts';
import { type Tx, updateRow } from '../../platform/database/database.ts';
import type { EventRow } from '../../platform/database/tables/events.ts';
import type { Call } from '../../platform/http/routes.ts';
import { assertCanDropTemplate, scheduleOf } from '../model/events.ts';
import { clonedColumnsOf, writeExercise } from '../model/exercise.ts';
import { scenarioToCopy } from '../model/scenarios.ts';
import { rangesOfEvent } from '../model/team-ranges.ts';
import { announceEvent, changeAccess } from '../scoring/change.ts';
import type { ExerciseServices, Handler } from '../services.ts';
import { assertCanChangeTemplate } from '../team-ranges/version.ts';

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

export const updateEvent: Handler<typeof endpoint> = async (services, { actor, input }) => {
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

    await updateRow(tx, 'events', event.id, {
      ...(!sameTemplate && { templateId: templateId || null, templateVersion: null }),
      name: input.name,
      description: input.description,
      ...timing,
      privateScoring: input.privateScoring,
      course: input.course,
      guessLimit: input.guessLimit,
    });
  });
};

type Creation = Pick<Call<typeof api.createEvent>, 'actor' | 'input'>;

/** What a new event takes over, and from whom. */
async function originalOf(tx: Tx, { actor, input: { cloneEventId, scenarioId } }: Creation) {
  if (cloneEventId && scenarioId)
    throw ApiError.onField('scenarioId', 'Choose a scenario or an event to clone, not both');
  if (cloneEventId)
    return { id: cloneEventId, columns: clonedColumnsOf(await accessEvent(tx, actor, cloneEventId)) };
  if (!scenarioId) return undefined;
  const { name, templateId, participantSystem, keyTakeaways, containsMalware, imageId, imageType } =
    await scenarioToCopy(tx, actor, scenarioId);
  const taken = { templateId, participantSystem, keyTakeaways, containsMalware, imageId, imageType };
  return { id: scenarioId, columns: { ...taken, scenarioId, scenarioName: name } };
}

export async function createEvent(services: ExerciseServices, { actor, input }: Creation) {
  const { name, description, course, cleanupDelay: cleanupDelayDays } = input;
  const times = { startsAt: new Date(input.start), endsAt: new Date(input.end) };
  rejectProblems({ end: scheduleProblem(scheduleOf(times)) });

  const id = await services.db.transaction().execute(async (tx) => {
    const original = await originalOf(tx, { actor, input });
    const own = { organisationId: actor.organisationId, name, description, cleanupDelayDays, ...times };
    const row = { ...original?.columns, ...own, ...(course !== undefined && { course }) };
    return writeExercise(tx, services.secrets, {
      kind: 'event',
      row,
      contents: original ? { copyOf: original.id } : {},
    });
  });
  announceEvent(services, id, (listener) => managesEvent(listener, actor));
  return { EventId: id };
}
