import * as api from '../../../contract/events/joining.ts';
import type { EventRow } from '../../platform/database/tables/events.ts';
import { type Call, type Feature, handle } from '../../platform/http/routes.ts';
import type { Services } from '../../platform/services.ts';
import { changeEvent } from '../events/change.ts';
import { joinCodeColumns, newJoinCode, NO_JOIN_CODE } from './codes.ts';
import { joinByCode, preview } from './join.ts';
import { getTeamCode } from './team-codes.ts';

function presentLink({ config, secrets }: Services, { sealedJoinCode, teamSizeLimit }: EventRow) {
  const JoinCode = sealedJoinCode ? secrets.open(sealedJoinCode) : undefined;
  return { JoinCode, JoinUrl: JoinCode && `${config.url}/join/${JoinCode}`, TeamSizeLimit: teamSizeLimit };
}

function setJoinLink(services: Services, { input }: Call<typeof api.setJoinLink>) {
  return changeEvent(services, input.eventId, async (tx, event) => {
    const code = input.enabled ? (presentLink(services, event).JoinCode ?? newJoinCode()) : null;
    const changed = await tx
      .updateTable('events')
      .set({
        ...(code ? joinCodeColumns(services.secrets, code) : NO_JOIN_CODE),
        teamSizeLimit: input.teamSizeLimit,
      })
      .where('id', '=', event.id)
      .returningAll()
      .executeTakeFirstOrThrow();
    if (changed.joinCodeHash !== event.joinCodeHash)
      await tx.updateTable('teams').set(NO_JOIN_CODE).where('eventId', '=', event.id).execute();
    return presentLink(services, changed);
  });
}

export const joining: Feature = {
  routes: [
    handle(api.getJoinLink, (services, { event }) => presentLink(services, event)),
    handle(api.setJoinLink, setJoinLink),
    handle(api.getTeamCode, getTeamCode),
    handle(api.previewJoin, preview),
    handle(api.joinEvent, joinByCode),
  ],
};
