import { ApiError } from '../../../contract/errors.ts';
import * as api from '../../../contract/events/endpoints.ts';
import { NO_TEAM, whyNotDelete } from '../../../contract/events/states.ts';
import { globalAbilitiesOf } from '../../access/policy.ts';
import type { Db } from '../../platform/database/database.ts';
import type { EventRow } from '../../platform/database/tables/events.ts';
import { type PictureColumns, savePicture, sendPicture } from '../../platform/files/pictures.ts';
import { type Call, type Feature, handle, handleRaw } from '../../platform/http/routes.ts';
import type { Services } from '../../platform/services.ts';
import { saveFlags } from '../flags/lists.ts';
import { assertNeedNoRanges } from '../flags/need-ranges.ts';
import { whyNoTeamCode } from '../joining/team-codes.ts';
import { followFlagChanges } from '../planting/intent.ts';
import { rangeChanged } from '../ranges/intent.ts';
import { presentOrigin } from '../scenarios/present.ts';
import { changeAccess, changeEvent } from './change.ts';
import { createEvent } from './create.ts';
import { listEvents, listOwnEvents } from './lists.ts';
import { presentEvent, scheduleOf } from './present.ts';
import { updateEvent } from './update.ts';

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
    TeamsHaveCodes: event.teamSizeLimit > 1 && !whyNoTeamCode(event, canEdit ? '' : (team?.Name ?? '')),
    ...presentOrigin(event, canEdit, now()),
    TemplateId: template?.id,
    TemplateName: template?.name,
    LabCleanupDelay: event.cleanupDelayDays,
    GuessLimit: event.guessLimit,
    ...(canEdit && contest.flagList),
    abilities: { canEdit, canCreateDynamicFlags: globalAbilitiesOf(actor).canCreateDynamicFlags },
  };
}

async function updateFlags(services: Services, { actor, event, input }: Call<typeof api.updateEventFlags>) {
  const { list, rangeIds } = await changeEvent(services, event.id, async (tx, { templateId }) => {
    if (!templateId) assertNeedNoRanges(input.flags);
    return {
      list: await saveFlags(tx, services.secrets, event.id, input),
      rangeIds: await followFlagChanges(tx, services.secrets, event.id, actor.userId),
    };
  });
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
