import { STARTER_DEBRIEF } from '../../../contract/documents/starters.ts';
import { ApiError } from '../../../contract/errors.ts';
import type * as api from '../../../contract/scenarios/endpoints.ts';
import { accessTemplate } from '../../access/template-access.ts';
import type { Db } from '../../platform/database/database.ts';
import type { Call } from '../../platform/http/routes.ts';
import { newId } from '../../platform/ids.ts';
import type { Services } from '../../platform/services.ts';
import { followMalwareMark } from '../containment/malware.ts';
import { copyDocuments } from '../documents/copy.ts';
import { putReadme, storeMarkdown } from '../documents/readmes.ts';
import { createFlagList } from '../flags/lists.ts';
import { rangeChanged } from '../ranges/intent.ts';
import { newestVersion } from '../templates/versions.ts';
import { announceScenario, changeScenario, setColumns } from './change.ts';
import { contentOf, scenarioToCopy } from './copy.ts';

export async function createScenario(services: Services, { actor, input }: Call<typeof api.createScenario>) {
  const { name, description, baseScenarioId } = input;
  const scenario = { id: newId('scn'), organisationId: actor.organisationId };
  const { id } = scenario;
  const debrief = baseScenarioId ? undefined : await storeMarkdown(services, STARTER_DEBRIEF);

  await services.db.transaction().execute(async (tx) => {
    const base = baseScenarioId ? await scenarioToCopy(tx, actor, baseScenarioId) : undefined;
    await tx
      .insertInto('scenarios')
      .values({ ...(base && contentOf(base)), ...scenario, name, description })
      .execute();
    await createFlagList(tx, { id, scenarioId: id }, base?.id);
    if (base) await copyDocuments(tx, base.id, id);
    if (debrief) await putReadme(tx, id, 'admin', debrief);
  });
  announceScenario(services, scenario);
  return { ScenarioId: id };
}

async function attackerAddresses(db: Db, templateId: string | null) {
  const systems = templateId ? (await newestVersion(db, templateId))?.blueprint.systems : undefined;
  return systems?.flatMap(({ attacker, addresses }) => (attacker ? addresses : [])) ?? [];
}

export async function updateScenario(services: Services, { actor, input }: Call<typeof api.updateScenario>) {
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
  return {};
}

export const updateSuggestedLabs = (services: Services, { input }: Call<typeof api.updateSuggestedLabs>) =>
  changeScenario(services, input.id, (tx, scenario) => {
    const titles = new Map([
      ...scenario.suggestedLabs.map(({ id, title }) => [id, title] as const),
      ...Object.entries(input.titles),
    ]);
    const labs = [...new Set(input.labIds)].map((id) => ({ id, title: titles.get(id) || id }));
    return setColumns(tx, scenario.id, { suggestedLabs: JSON.stringify(labs) });
  });
