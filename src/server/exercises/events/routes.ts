import { ApiError } from '../../../contract/errors.ts';
import * as api from '../../../contract/exercises/events/endpoints.ts';
import { NO_TEAM, whyNotDelete } from '../../../contract/exercises/events/states.ts';
import { startDemoEvent } from '../../../contract/exercises/scenarios/endpoints.ts';
import { globalAbilitiesOf } from '../../platform/access/policy.ts';
import { type Db, updateRow } from '../../platform/database/database.ts';
import type { EventRow } from '../../platform/database/tables/events.ts';
import type { Feature } from '../../platform/http/routes.ts';
import { type PictureColumns, savePicture, sendPicture } from '../../platform/transfers/downloads.ts';
import { rangeChanged } from '../../ranges/model/intent.ts';
import { assertNeedNoRanges, presentEvent, scheduleOf } from '../model/events.ts';
import { saveFlags } from '../model/flags.ts';
import { presentOrigin } from '../scenarios/present.ts';
import { changeAccess, changeEvent } from '../scoring/change.ts';
import { type ExerciseServices, handle, type Handler, handleRaw } from '../services.ts';
import { followFlagChanges } from '../team-ranges/planting.ts';
import { whyNoTeamCode } from '../teams/team-codes.ts';
import { startDemo } from './demo.ts';
import { createEvent, updateEvent } from './edit.ts';
import { listEvents, listOwnEvents } from './lists.ts';

const templateOf = (db: Db, { templateId }: EventRow) =>
  db.selectFrom('templates').select(['id', 'name']).where('id', '=', templateId).executeTakeFirst();

const getEvent: Handler<typeof api.getEvent> = async (
  { db, now },
  { actor, contest, event, team, canEdit },
) => {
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
};

const updateFlags: Handler<typeof api.updateEventFlags> = async (services, { actor, event, input }) => {
  const { list, rangeIds } = await changeEvent(services, event.id, async (tx, { templateId }) => {
    if (!templateId) assertNeedNoRanges(input.flags);
    return {
      list: await saveFlags(tx, services.secrets, event.id, input),
      rangeIds: await followFlagChanges(tx, services.secrets, event.id, actor.userId),
    };
  });
  for (const rangeId of rangeIds) rangeChanged(services, rangeId);
  return list;
};

async function setImage(services: ExerciseServices, eventId: string, picture: PictureColumns) {
  await changeEvent(services, eventId, (tx) => updateRow(tx, 'events', eventId, picture));
}

const deleteEvent: Handler<typeof api.deleteEvent> = async (services, { input }) => {
  await changeAccess(services, input.eventId, async (tx, event) => {
    const refusal = whyNotDelete(scheduleOf(event), services.now().getTime());
    if (refusal) throw new ApiError('wrong_state', refusal);
    await tx.deleteFrom('events').where('id', '=', event.id).execute();
  });
};

export const events: Feature<ExerciseServices> = {
  routes: [
    handle(api.listEvents, listEvents),
    handle(api.listOwnEvents, listOwnEvents),
    handle(api.createEvent, createEvent),
    handle(startDemoEvent, startDemo),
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
