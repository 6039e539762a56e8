import { ApiError } from '../../../contract/errors.ts';
import type * as api from '../../../contract/scenarios/endpoints.ts';
import type { Db } from '../../platform/database/database.ts';
import type { Call } from '../../platform/http/routes.ts';
import type { Services } from '../../platform/services.ts';
import { changeAccess } from '../events/change.ts';
import { createEvent } from '../events/create.ts';
import { hostingProblem } from '../hosting/choice.ts';
import { insertTeam, join } from '../teams/membership.ts';
import { newestVersion } from '../templates/versions.ts';

const DAY_MS = 24 * 3_600_000;

export async function startDemo(services: Services, { actor, scenario }: Call<typeof api.startDemoEvent>) {
  const { blueprint } =
    (scenario.templateId && (await newestVersion(services.db, scenario.templateId))) || {};
  const problem =
    blueprint && (await hostingProblem(services, { organisationId: actor.organisationId, blueprint }));
  if (problem) throw new ApiError('wrong_state', problem);

  const now = services.now().getTime();
  const created = await createEvent(services, {
    actor,
    input: {
      name: `Demo: ${scenario.name}`.slice(0, 100).toWellFormed(),
      description: scenario.description,
      start: new Date(now).toISOString(),
      end: new Date(now + DAY_MS).toISOString(),
      cleanupDelay: 0,
      scenarioId: scenario.id,
    },
  });
  await changeAccess(services, created.EventId, async (tx, event) => {
    const team = await insertTeam(tx, event.id, 'Demo team');
    await join(tx, event.id, { id: actor.userId, email: actor.email }, team);
    await insertTeam(tx, event.id, 'Rivals');
  });
  return created;
}

export const hasEvents = async (db: Db) =>
  (await db.selectFrom('events').select('id').limit(1).executeTakeFirst()) !== undefined;
