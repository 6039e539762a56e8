import { ApiError } from '../../../contract/errors.ts';
import type * as api from '../../../contract/exercises/scenarios/endpoints.ts';
import { STARTER_DEBRIEF } from '../../../contract/ranges/documents/starters.ts';
import { followMalwareMark } from '../../library/templates/create.ts';
import { newestVersion } from '../../library/templates/versions.ts';
import { accessTemplate } from '../../platform/access/template-access.ts';
import type { Db } from '../../platform/database/database.ts';
import { storeReadmes } from '../../ranges/documents/readmes.ts';
import { rangeChanged } from '../../ranges/model/intent.ts';
import { writeExercise } from '../model/exercise.ts';
import {
  announceScenario,
  changeScenario,
  contentOf,
  scenarioToCopy,
  setColumns,
} from '../model/scenarios.ts';
import type { Handler } from '../services.ts';

export const createScenario: Handler<typeof api.createScenario> = async (services, { actor, input }) => {
  const { name, description, baseScenarioId } = input;
  const { organisationId } = actor;
  const documents = baseScenarioId ? [] : await storeReadmes(services, { admin: STARTER_DEBRIEF });

  const id = await services.db.transaction().execute(async (tx) => {
    const base = baseScenarioId ? await scenarioToCopy(tx, actor, baseScenarioId) : undefined;
    const row = { ...(base && contentOf(base)), organisationId, name, description };
    return writeExercise(tx, services.secrets, {
      kind: 'scenario',
      row,
      contents: base ? { copyOf: base.id } : { documents },
    });
  });
  announceScenario(services, { id, organisationId });
  return { ScenarioId: id };
};

async function attackerAddresses(db: Db, templateId: string | null) {
  const systems = templateId ? (await newestVersion(db, templateId))?.blueprint.systems : undefined;
  return systems?.flatMap(({ attacker, addresses }) => (attacker ? addresses : [])) ?? [];
}

export const updateScenario: Handler<typeof api.updateScenario> = async (services, { actor, input }) => {
  const ranges = await changeScenario(services, input.id, async (tx, scenario) => {
    const { id, participantSystemId, templateId = scenario.templateId, ...settings } = input;
    if (templateId && templateId !== scenario.templateId)
      await accessTemplate(tx, actor, templateId, 'canView');

    const wanted = participantSystemId === undefined ? scenario.participantSystem : participantSystemId;
    const fits = wanted !== null && (await attackerAddresses(tx, templateId)).includes(wanted);
    if (participantSystemId && !fits)
      throw ApiError.onField('participantSystemId', "Choose one of the template's Attacker systems");
    await setColumns(tx, id, { ...settings, templateId, participantSystem: fits ? wanted : null });

    const { containsMalware = scenario.containsMalware } = settings;
    if (!templateId || !(containsMalware || scenario.containsMalware)) return [];
    return followMalwareMark(tx, scenario.organisationId, templateId, containsMalware);
  });
  for (const { id } of ranges) rangeChanged(services, id);
};

export const updateSuggestedLabs: Handler<typeof api.updateSuggestedLabs> = (services, { input }) =>
  changeScenario(services, input.id, (tx, scenario) => {
    const titles = new Map([
      ...scenario.suggestedLabs.map(({ id, title }) => [id, title] as const),
      ...Object.entries(input.titles),
    ]);
    const labs = [...new Set(input.labIds)].map((id) => ({ id, title: titles.get(id) || id }));
    return setColumns(tx, scenario.id, { suggestedLabs: JSON.stringify(labs) });
  });
