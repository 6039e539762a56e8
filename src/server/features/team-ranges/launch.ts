import { ApiError } from '../../../contract/errors.ts';
import { NO_TEMPLATE } from '../../../contract/team-ranges/states.ts';
import { teamNotFound } from '../../access/team-access.ts';
import type { Tx } from '../../platform/database/database.ts';
import type { EventRow } from '../../platform/database/tables/events.ts';
import type { RangeRow } from '../../platform/database/tables/ranges.ts';
import type { Services } from '../../platform/services.ts';
import { PLANT_FLAGS, wantAllPlanted, wantFailedPlanted } from '../planting/intent.ts';
import { plantingsOf } from '../planting/present.ts';
import { changeRange, rangeChanged } from '../ranges/intent.ts';
import { retry, setPower } from '../ranges/power.ts';
import { systemsOf } from '../systems/queries.ts';
import { publicName, withMembers } from '../teams/roster.ts';
import { insertRangeFromTemplate } from '../templates/launch.ts';
import { assertQuotaForTeams } from './hosting.ts';
import { rangesOfTeams } from './progress.ts';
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

const holdEvent = (tx: Tx, eventId: string) =>
  tx.selectFrom('events').selectAll().where('id', '=', eventId).forShare().executeTakeFirst();

/** The event's lock keeps its flags and teams still. The team's makes its members' launches take turns. */
async function findOrInsert(services: Services, tx: Tx, { eventId, id }: TeamKey) {
  const event = await holdEvent(tx, eventId);
  const team = await tx
    .updateTable('teams')
    .set({ launchQueuedAt: null, launchRefusal: null })
    .where('id', '=', id)
    .returningAll()
    .executeTakeFirst();
  if (!event || !team) throw teamNotFound();
  const existing = await rangesOfTeams(tx, [team]).executeTakeFirst();
  if (existing) return existing;

  const [name] = (await withMembers(tx, [team])).map(publicName);
  const started = await insertRangeFromTemplate(services, tx, {
    templateId: templateToLaunch(event, services.now()),
    version: event.templateVersion,
    organisationId: event.organisationId,
    region: event.rangeHost,
    userId: null,
    name: `${name} · ${event.name}`.slice(0, MAX_NAME_LENGTH).toWellFormed(),
    description: event.description,
    teamSim: event.scenarioName !== null,
    team: { eventId, teamId: team.id, eventEndsAt: event.closesAt, containsMalware: event.containsMalware },
    overrides: { internet: event.rangeInternet },
  });
  await wantAllPlanted(tx, services.secrets, {
    eventId,
    rangeId: started.VpcId,
    operationId: started.OperationId,
  });
  return started;
}

export const plantFailedFlags = (services: Services, rangeId: string, userId: string | null) =>
  changeRange(services, { rangeId, userId, title: PLANT_FLAGS }, (change) =>
    wantFailedPlanted(change, rangeId),
  );

/** Does whatever stands between a range and its use, and gives the last operation that this took. */
async function bringUp(services: Services, range: RangeRow, userId: string | null) {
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

async function setGoing(
  services: Services,
  found: Awaited<ReturnType<typeof findOrInsert>>,
  userId: string | null,
) {
  if (!('VpcId' in found)) return { VpcId: found.id, ...(await bringUp(services, found, userId)) };
  rangeChanged(services, found.VpcId);
  return found;
}

/** What a new range needs before its transaction: room in the host's quotas, and the event's version. */
async function prepareLaunch(services: Services, team: TeamKey) {
  const { db } = services;
  const event = await db.selectFrom('events').selectAll().where('id', '=', team.eventId).executeTakeFirst();
  const isNew = !(await rangesOfTeams(db, [team]).executeTakeFirst());
  if (!event?.templateId || !isNew || services.now() > event.closesAt) return;
  await assertQuotaForTeams(services, event, 1);
  if (event.templateVersion === null) await pinVersion(services, event.id);
}

/** Safe to repeat, and to call for several members at once: a team has one range. */
export async function launchTeam(services: Services, team: TeamKey, userId: string | null) {
  await prepareLaunch(services, team);
  const found = await services.db.transaction().execute((tx) => findOrInsert(services, tx, team));
  return setGoing(services, found, userId);
}

/** A manager may have called the launch off since the queue picked the team. */
export async function launchIfQueued(services: Services, team: TeamKey) {
  await prepareLaunch(services, team);
  const found = await services.db.transaction().execute(async (tx) => {
    await holdEvent(tx, team.eventId);
    const queued = await tx
      .selectFrom('teams')
      .select('id')
      .where('id', '=', team.id)
      .where('launchQueuedAt', 'is not', null)
      .forNoKeyUpdate()
      .executeTakeFirst();
    return queued && findOrInsert(services, tx, team);
  });
  if (found) await setGoing(services, found, null);
}
