import { sql } from 'kysely';
import { ApiError } from '../../../contract/errors.ts';
import * as api from '../../../contract/ranges/lifecycle/settings.ts';
import type { checkIn as endpoint } from '../../../contract/ranges/lifecycle/settings.ts';
import { systemActionProblem } from '../../../contract/ranges/systems/states.ts';
import { changeOrganisation } from '../../people/auth/organisations.ts';
import { accessRange, visibleRanges } from '../../platform/access/range-access.ts';
import { updateRow } from '../../platform/database/database.ts';
import type { Feature } from '../../platform/http/routes.ts';
import { heldRangeIds, minutesLeft, noteActivity } from '../model/activity.ts';
import { changeRange, refuse, wantRange, wantSystems } from '../model/intent.ts';
import { resourcesOf } from '../model/limits.ts';
import { handle, type Handler, type RangeServices, schedule } from '../services.ts';
import { rangesHeldByVpn } from '../vpn/upkeep.ts';

const checkIn: Handler<typeof endpoint> = async ({ db, now }, { actor, input }) => {
  const ranges = input.VpcId
    ? [(await accessRange(db, actor, input.VpcId, 'canAccess')).range]
    : await visibleRanges(db, actor).where('rangePermissions.permission', 'is not', null).execute();
  const lastInput = new Date(Math.max(0, now().getTime() - input.IdleTime));
  await noteActivity(
    db,
    ranges.map(({ id }) => id),
    lastInput,
  );
};

/** It decides again under the range's lock, so a check-in that got there first always wins. */
const stopIfIdle = (services: RangeServices, rangeId: string) =>
  changeRange(services, { rangeId, userId: null, title: 'Auto-off' }, async (change) => {
    if (minutesLeft(change.range, change.systems, services.now()) !== 0) refuse('The range is in use');
    const on = change.systems.filter(({ power, state }) => power === 'on' && state !== 'launch failed');
    // A snapshot or a resize is left to finish. The next round comes in a minute.
    for (const { state } of on) refuse(systemActionProblem('stop', state));
    await wantSystems(change, on, { power: 'off', state: 'stopping' });
  });

export const autoOff = schedule('auto-off', '* * * * *', async (services) => {
  const { db, now } = services;
  // Written down each round, so that a server that is killed forgets at most a minute of it.
  await noteActivity(db, [...heldRangeIds(), ...(await rangesHeldByVpn(services))], now());

  const idle = await db
    .selectFrom('ranges')
    .innerJoin('systems', 'systems.rangeId', 'ranges.id')
    .select('ranges.id')
    .distinct()
    .where('autoOffHours', '>', 0)
    .where(sql<Date>`greatest(active_at, event_ends_at) + auto_off_hours * interval '1 hour'`, '<=', now())
    .where('deletion', 'is', null)
    .where('systems.power', '=', 'on')
    .where('systems.state', '!=', 'launch failed')
    .execute();

  for (const { id } of idle) {
    await stopIfIdle(services, id).catch((error: unknown) => {
      if (!(error instanceof ApiError)) throw error;
    });
  }
});

const saveRangeSettings: Handler<typeof api.saveRangeSettings> = (services, { actor, input }) => {
  const request = { rangeId: input.VpcId, userId: actor.userId, title: 'Change the settings' };
  return changeRange(services, request, async (change) => {
    const { tx, range } = change;
    const { Name = range.name, Description, AutoOff, Internet = range.internet } = input;
    await updateRow(tx, 'ranges', range.id, { name: Name, description: Description, autoOffHours: AutoOff });
    if (Internet !== range.internet) await wantRange(change, range.id, { internet: Internet });
  });
};

const setLimits: Handler<typeof api.setLimits> = async ({ db, changes }, { actor, input }) => {
  const { OrganisationId = actor.organisationId } = input;
  await changeOrganisation(db, OrganisationId, { ramLimitGb: input.RAM, vcpuLimit: input.vCPU });
  changes.publish({ topic: 'hosting' }, ({ organisationId }) => organisationId === OrganisationId);
  return { customerResources: await resourcesOf(db, OrganisationId) };
};

export const settings: Feature<RangeServices> = {
  jobs: [autoOff],
  routes: [
    handle(api.saveRangeSettings, saveRangeSettings),
    handle(api.checkIn, checkIn),
    handle(api.setLimits, setLimits),
  ],
};
