import type { Updateable } from 'kysely';
import type { Actor } from '../../platform/access/policy.ts';
import { accessScenario, scenarioNotFound, seesScenario } from '../../platform/access/scenario-access.ts';
import { selectRow, type Tx, updateRow } from '../../platform/database/database.ts';
import type { Tables } from '../../platform/database/tables.ts';
import { PUBLIC_ORGANISATION, type ScenarioRow } from '../../platform/database/tables/scenarios.ts';
import type { ExerciseServices } from '../services.ts';

export function announceScenario(
  { changes }: ExerciseServices,
  scenario: Pick<ScenarioRow, 'id' | 'organisationId'>,
) {
  changes.publish({ topic: 'scenario', id: scenario.id }, (actor) => seesScenario(actor, scenario));
}

export const announcePublicScenario = (services: ExerciseServices, id: string) =>
  announceScenario(services, { id, organisationId: PUBLIC_ORGANISATION });

const byId = (tx: Tx, id: string) => selectRow(tx, 'scenarios', id);

/** Nothing of the scenario changes until the transaction ends, so that a copy of it is of one moment. */
const holdScenario = (tx: Tx, id: string) =>
  byId(tx, id).forShare().executeTakeFirstOrThrow(scenarioNotFound);

/** Changes to a scenario take turns on its row. Its readers hear of each once it has committed. */
export async function changeScenario<T>(
  services: ExerciseServices,
  id: string,
  work: (tx: Tx, scenario: ScenarioRow) => Promise<T>,
) {
  const done = await services.db.transaction().execute(async (tx) => {
    const scenario = await byId(tx, id).forNoKeyUpdate().executeTakeFirstOrThrow(scenarioNotFound);
    return { scenario, result: await work(tx, scenario) };
  });
  announceScenario(services, done.scenario);
  return done.result;
}

export async function setColumns(tx: Tx, id: string, columns: Updateable<Tables['scenarios']>) {
  // The id keeps the statement whole when nothing else is given.
  await updateRow(tx, 'scenarios', id, { ...columns, id });
}

/** The columns that another scenario takes over: all but who owns it and how it is published. */
export const contentOf = (scenario: ScenarioRow) => ({
  name: scenario.name,
  description: scenario.description,
  type: scenario.type,
  difficulty: scenario.difficulty,
  templateId: scenario.templateId,
  participantSystem: scenario.participantSystem,
  keyTakeaways: scenario.keyTakeaways,
  containsMalware: scenario.containsMalware,
  suggestedLabs: JSON.stringify(scenario.suggestedLabs),
  imageId: scenario.imageId,
  imageType: scenario.imageType,
});

export async function scenarioToCopy(tx: Tx, actor: Actor, id: string) {
  await accessScenario(tx, actor, id, 'read');
  return holdScenario(tx, id);
}
