import { ApiError } from '../../../contract/errors.ts';
import type * as api from '../../../contract/exercises/scenarios/endpoints.ts';
import { shortened } from '../../../contract/text.ts';
import { DAY_MS } from '../../../contract/units.ts';
import { newestVersion } from '../../library/templates/versions.ts';
import type { Db } from '../../platform/database/database.ts';
import { hostingProblem } from '../../ranges/launch/choice.ts';
import { insertTeam, join } from '../model/teams.ts';
import { changeAccess } from '../scoring/change.ts';
import type { Handler } from '../services.ts';
import { createEvent } from './edit.ts';

export const startDemo: Handler<typeof api.startDemoEvent> = async (services, { actor, scenario }) => {
  const { blueprint } =
    (scenario.templateId && (await newestVersion(services.db, scenario.templateId))) || {};
  const problem =
    blueprint && (await hostingProblem(services, { organisationId: actor.organisationId, blueprint }));
  if (problem) throw new ApiError('wrong_state', problem);

  const now = services.now().getTime();
  const created = await createEvent(services, {
    actor,
    input: {
      name: shortened(`Demo: ${scenario.name}`, 100),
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
};

export const hasEvents = async (db: Db) =>
  (await db.selectFrom('events').select('id').limit(1).executeTakeFirst()) !== undefined;
