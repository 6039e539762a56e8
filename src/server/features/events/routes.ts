import { ApiError, rejectProblems } from '../../../contract/errors.ts';
import * as api from '../../../contract/events/endpoints.ts';
import { NO_TEAM, scheduleProblem, whyNotDelete } from '../../../contract/events/states.ts';
import { globalAbilitiesOf } from '../../access/policy.ts';
import { accessTemplate } from '../../access/template-access.ts';
import type { Db } from '../../platform/database/database.ts';
import type { EventRow } from '../../platform/database/tables/events.ts';
import { type PictureColumns, savePicture, sendPicture } from '../../platform/files/pictures.ts';
import { type Call, type Feature, handle, handleRaw } from '../../platform/http/routes.ts';
import type { Services } from '../../platform/services.ts';
import { saveFlags } from '../flags/lists.ts';
import { followFlagChanges } from '../planting/intent.ts';
import { rangeChanged } from '../ranges/intent.ts';
import { presentOrigin } from '../scenarios/present.ts';
import { assertCanChangeTemplate } from '../team-ranges/version.ts';
import { changeAccess, changeEvent } from './change.ts';
import { createEvent } from './create.ts';
import { listEvents, listOwnEvents } from './lists.ts';
import { presentEvent, scheduleOf } from './present.ts';

const templateOf = (db: Db, { templateId }: EventRow) =>
  db.selectFrom('templates').select(['id', 'name']).where('id', '=', templateId).executeTakeFirst();

async function getEvent(
  { db, now }: Services,
  { actor, contest, event, team, canEdit }: Call<typeof api.getEvent>,
) {
  const template = canEdit ? await templateOf(db, event) : undefined;
  return {
    ...presentEvent(event),
    ServerTime: now().getTime(),
    TeamId: team?.TeamId ?? NO_TEAM,
    TeamName: team?.PublicName,
    ...presentOrigin(event, canEdit, now()),
    TemplateId: template?.id,
    TemplateName: template?.name,
    LabCleanupDelay: event.cleanupDelayDays,
    GuessLimit: event.guessLimit,
    ...(canEdit && contest.flagList),
    abilities: { canEdit, canCreateDynamicFlags: globalAbilitiesOf(actor).canCreateDynamicFlags },
  };
}

async function updateEvent(services: Services, { actor, input }: Call<typeof api.updateEvent>) {
  await changeAccess(services, input.eventId, async (tx, event) => {
    const times = {
      startsAt: new Date(input.start ?? event.startsAt),
      endsAt: new Date(input.end ?? event.endsAt),
    };
    rejectProblems({ end: scheduleProblem(scheduleOf(times)) });
    const { templateId = event.templateId } = input;
    const sameTemplate = templateId === event.templateId;
    if (templateId && !sameTemplate) {
      await accessTemplate(tx, actor, templateId, 'canView');
      await assertCanChangeTemplate(tx, event.id, templateId);
    }
    await tx
      .updateTable('events')
      .set({
        templateId: templateId === '' ? null : templateId,
        templateVersion: sameTemplate ? undefined : null,
        name: input.name,
        description: input.description,
        ...times,
        cleanupDelayDays: input.labCleanupDelay,
        privateScoring: input.privateScoring,
        course: input.course,
        guessLimit: input.guessLimit,
      })
      .where('id', '=', event.id)
      .execute();
  });
  return {};
}

async function updateFlags(services: Services, { actor, event, input }: Call<typeof api.updateEventFlags>) {
  const { list, rangeIds } = await changeEvent(services, event.id, async (tx) => ({
    list: await saveFlags(tx, services.secrets, event.id, input),
    rangeIds: await followFlagChanges(tx, services.secrets, event.id, actor.userId),
  }));
  for (const rangeId of rangeIds) rangeChanged(services, rangeId);
  return list;
}

async function setImage(services: Services, eventId: string, picture: PictureColumns) {
  await changeEvent(services, eventId, (tx) =>
    tx.updateTable('events').set(picture).where('id', '=', eventId).execute(),
  );
  return {};
}

async function deleteEvent(services: Services, { input }: Call<typeof api.deleteEvent>) {
  await changeAccess(services, input.eventId, async (tx, event) => {
    const refusal = whyNotDelete(scheduleOf(event), services.now().getTime());
    if (refusal) throw new ApiError('wrong_state', refusal);
    await tx.deleteFrom('events').where('id', '=', event.id).execute();
  });
  return {};
}

export const events: Feature = {
  routes: [
    handle(api.listEvents, listEvents),
    handle(api.listOwnEvents, listOwnEvents),
    handle(api.createEvent, createEvent),
    handle(api.getEvent, getEvent),
    handle(api.updateEvent, updateEvent),
    handle(api.deleteEvent, deleteEvent),

    handle(api.updateEventImage, async (services, { event, input }) =>
      setImage(services, event.id, await savePicture(services, input)),
    ),

    handle(api.deleteEventImage, (services, { event }) =>
      setImage(services, event.id, { imageId: null, imageType: null }),
    ),

    handleRaw(api.getEventImage, (services, { event, input }, reply) =>
      sendPicture(services, reply, event, input.v),
    ),

    handle(api.updateEventFlags, updateFlags),
  ],
};
