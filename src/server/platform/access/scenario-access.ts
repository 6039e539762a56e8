import { ApiError } from '../../../contract/errors.ts';
import { READ_ONLY } from '../../../contract/exercises/scenarios/entities.ts';
import { type Db, selectRow } from '../database/database.ts';
import { PUBLIC_ORGANISATION, type ScenarioRow } from '../database/tables/scenarios.ts';
import type { Audience } from './changes.ts';
import { type Actor, globalAbilitiesOf } from './policy.ts';

type Owned = Pick<ScenarioRow, 'organisationId'>;

export const scenarioNotFound = () => new ApiError('scenario_not_found', 'could not find scenario');

export const isPublicScenario = ({ organisationId }: Owned) => organisationId === PUBLIC_ORGANISATION;

export const seesScenario = (actor: Actor, scenario: Owned) =>
  globalAbilitiesOf(actor).canViewTeamSimScenarios &&
  (isPublicScenario(scenario) || scenario.organisationId === actor.organisationId);

export const canPublishScenario = (actor: Actor, scenario: Owned) =>
  actor.isOperator && scenario.organisationId === actor.organisationId;

const findScenario = (db: Db, id: string) => selectRow(db, 'scenarios', id).executeTakeFirst();

export async function accessScenario(db: Db, actor: Actor, id: string, need: 'read' | 'edit' | 'publish') {
  const scenario = await findScenario(db, id);
  if (!scenario || !seesScenario(actor, scenario)) throw scenarioNotFound();
  if (need !== 'read' && isPublicScenario(scenario)) throw new ApiError('forbidden', READ_ONLY);
  if (need === 'publish' && !canPublishScenario(actor, scenario))
    throw new ApiError('forbidden', 'Only an operator can publish a scenario');
  return scenario;
}

export async function audienceOfScenario(db: Db, id: string): Promise<Audience> {
  const scenario = await findScenario(db, id);
  return (actor) => scenario !== undefined && seesScenario(actor, scenario);
}
