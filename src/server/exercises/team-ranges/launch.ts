import { isDeepStrictEqual } from 'node:util';
import { ApiError } from '../../../contract/errors.ts';
import { NO_TEMPLATE } from '../../../contract/exercises/team-ranges/states.ts';
import { shortened } from '../../../contract/text.ts';
import { launchOrderOf } from '../../library/templates/launch.ts';
import { holdTemplate } from '../../library/templates/versions.ts';
import { type Db, selectRow } from '../../platform/database/database.ts';
import type { EventRow, TeamRow } from '../../platform/database/tables/events.ts';
import type { RangeRow } from '../../platform/database/tables/ranges.ts';
import { launch } from '../../ranges/launch/launch.ts';
import { retry, setPower } from '../../ranges/lifecycle/power.ts';
import { changeRange } from '../../ranges/model/intent.ts';
import { systemsOf } from '../../ranges/model/systems.ts';
import { publicName, withMembers } from '../model/roster.ts';
import { rangesOfTeams } from '../model/team-ranges.ts';
import { teamNotFound } from '../model/teams.ts';
import type { ExerciseServices } from '../services.ts';
import { PLANT_FLAGS, plantingsOf, wantAllPlanted, wantFailedPlanted } from './planting.ts';
import { pinVersion } from './version.ts';

const MAX_NAME_LENGTH = 100;

/** The template that a new range would come from. It refuses when there can be none. */
export function templateToLaunch({ templateId, closesAt }: EventRow, now: Date) {
  if (!templateId) throw new ApiError('wrong_state', NO_TEMPLATE);
  if (now > closesAt) throw new ApiError('wrong_state', 'Event has ended.');
  return templateId;
}

interface TeamKey {
  eventId: string;
  id: string;
}

/** The event or the team has changed since the order was made from them. */
class StaleOrderError extends Error {}

/** All that a team's range takes from its event. */
const termsOf = (event: EventRow) => ({
  templateId: event.templateId,
  version: event.templateVersion,
  host: event.rangeHost,
  internet: event.rangeInternet,
  columns: {
    eventId: event.id,
    description: event.description,
    teamSim: event.scenarioName !== null,
    eventEndsAt: event.closesAt,
    containsMalware: event.containsMalware,
  },
});

const eventOf = (db: Db, { eventId }: TeamKey) => selectRow(db, 'events', eventId);

/** It also locks the team, so that its members' launches take turns. A manager may have called a queued one off. */
const leaveQueue = (db: Db, { id }: TeamKey, onlyIfQueued: boolean) =>
  db
    .updateTable('teams')
    .set({ launchQueuedAt: null, launchRefusal: null })
    .where('id', '=', id)
    .$if(onlyIfQueued, (query) => query.where('launchQueuedAt', 'is not', null))
    .returning('id')
    .executeTakeFirst();

async function launchNewRange(
  services: ExerciseServices,
  event: EventRow,
  team: TeamRow,
  onlyIfQueued: boolean,
) {
  const { version, host, internet, columns } = termsOf(event);
  const held = await holdTemplate(services.db, templateToLaunch(event, services.now()), version);
  const order = launchOrderOf(held, event.organisationId, { internet });
  const [teamName] = (await withMembers(services.db, [team])).map(publicName);
  const name = shortened(`${teamName} · ${event.name}`, MAX_NAME_LENGTH);

  return launch(services, {
    ...order,
    host,
    userId: null,
    columns: { ...order.columns, ...columns, name, teamId: team.id },
    async claim(tx) {
      // The event's lock keeps its flags and teams still.
      const locked = await eventOf(tx, team).forShare().executeTakeFirstOrThrow(teamNotFound);
      const isWanted =
        (await leaveQueue(tx, team, onlyIfQueued)) && !(await rangesOfTeams(tx, [team]).executeTakeFirst());
      if (!isWanted || !isDeepStrictEqual(termsOf(locked), termsOf(event))) throw new StaleOrderError();
      await order.claim(tx);
    },
    async furnish(tx, started) {
      await order.furnish(tx, started);
      await wantAllPlanted(tx, services.secrets, { eventId: event.id, ...started });
    },
  });
}

export const plantFailedFlags = (services: ExerciseServices, rangeId: string, userId: string | null) =>
  changeRange(services, { rangeId, userId, title: PLANT_FLAGS }, (change) =>
    wantFailedPlanted(change, rangeId),
  );

/** Does whatever stands between a range and its use, and gives the last operation that this took. */
async function bringUp(services: ExerciseServices, range: RangeRow, userId: string | null) {
  const { db } = services;
  if (range.deletion && !range.failure) throw new ApiError('wrong_state', 'The range is being deleted');
  const systems = await systemsOf(db, range.id);
  const plantings = await plantingsOf(db, [range.id]).execute();

  let latest = { OperationId: range.operationId };
  if (systems.some(({ power }) => power === 'off') && !range.failure)
    latest = await setPower(services, { range, userId }, 'on');
  if ([range, ...systems].some(({ failure }) => failure)) latest = await retry(services, { range, userId });
  if (plantings.some(({ status, failure }) => status === 'failed' && failure))
    latest = await plantFailedFlags(services, range.id, userId);
  return latest;
}

async function ensureRange(
  services: ExerciseServices,
  key: TeamKey,
  userId: string | null,
  onlyIfQueued: boolean,
) {
  const { db } = services;
  for (;;) {
    const event = await eventOf(db, key).executeTakeFirstOrThrow(teamNotFound);
    const team = await selectRow(db, 'teams', key.id).executeTakeFirstOrThrow(teamNotFound);
    if (onlyIfQueued && !team.launchQueuedAt) return undefined;
    const range = await rangesOfTeams(db, [team]).executeTakeFirst();
    if (range) {
      await leaveQueue(db, key, false);
      return { VpcId: range.id, ...(await bringUp(services, range, userId)) };
    }
    templateToLaunch(event, services.now());
    if (event.templateVersion === null) await pinVersion(services, event.id);
    else
      try {
        return await launchNewRange(services, event, team, onlyIfQueued);
      } catch (error) {
        if (!(error instanceof StaleOrderError)) throw error;
      }
  }
}

/** Safe to repeat, and to call for several members at once: a team has one range. */
export async function launchTeam(services: ExerciseServices, team: TeamKey, userId: string | null) {
  const started = await ensureRange(services, team, userId, false);
  if (!started) throw teamNotFound();
  return started;
}

export const launchIfQueued = (services: ExerciseServices, team: TeamKey) =>
  ensureRange(services, team, null, true);
