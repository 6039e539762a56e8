import { z } from 'zod';
import { onScenario, withAbility } from '../../access.ts';
import { get, post } from '../../endpoint.ts';
import { description, id, name, nothing } from '../../fields.ts';
import { PICTURE_BODY_BYTES, pictureInput } from '../../pictures.ts';
import { FLAG_LIST_BYTES, flagList, flagListInput } from '../flags/entities.ts';
import { difficulty, keyTakeaways, scenario, scenarioSummary, scenarioType } from './entities.ts';

const scenarioName = name('Scenario must have a name');

const orNone = z
  .string()
  .trim()
  .max(64)
  .nullable()
  .transform((text) => text || null);

export const listScenarios = get('scenarios', {
  summary: "The organisation's scenarios and the public ones, by name",
  access: withAbility('canViewTeamSimScenarios'),
  input: nothing,
  output: z.object({ Scenarios: z.array(scenarioSummary) }),
});

export const createScenario = post('scenarios/create', {
  summary: 'Create a scenario, empty or as a copy of another',
  access: withAbility('canViewTeamSimScenarios'),
  input: z.object({
    name: scenarioName,
    description: description.default(''),
    baseScenarioId: orNone.optional(),
  }),
  output: z.object({ ScenarioId: z.string() }),
});

export const getScenario = get('scenarios/{id}', {
  summary: 'A scenario, with its tasks and their answers',
  access: onScenario('read'),
  input: z.object({ id }),
  output: scenario,
});

export const updateScenario = post('scenarios/update', {
  summary: 'Change the settings that are given',
  access: onScenario('edit'),
  input: z.object({
    id,
    name: scenarioName.optional(),
    description: description.optional(),
    templateId: orNone.optional().describe('Null or empty for no template'),
    type: scenarioType.optional(),
    difficulty: difficulty.optional(),
    participantSystemId: orNone.optional().describe('The address of an Attacker system of the template'),
    keyTakeaways: keyTakeaways.optional(),
    containsMalware: z.boolean().optional(),
  }),
  output: nothing,
});

export const updateScenarioFlags = post('scenarios/flags', {
  summary: "Replace the scenario's tasks",
  access: onScenario('edit'),
  maxBodyBytes: FLAG_LIST_BYTES,
  input: flagListInput.extend({ id }),
  output: flagList,
});

export const updateSuggestedLabs = post('scenarios/suggestedlabs', {
  summary: "Replace the parent platform's labs that the scenario suggests",
  access: onScenario('edit'),
  input: z.object({
    id,
    labIds: z.array(z.string().min(1).max(200)).max(100, 'A scenario can suggest at most 100 labs'),
    titles: z
      .record(z.string(), z.string().max(500))
      .default({})
      .describe('By id. A lab without one keeps the title that it had, or shows its id'),
  }),
  output: nothing,
});

export const updateScenarioImage = post('scenarios/image', {
  summary: "Set the picture on the scenario's card",
  access: onScenario('edit'),
  maxBodyBytes: PICTURE_BODY_BYTES,
  input: pictureInput.extend({ id }),
  output: nothing,
});

export const deleteScenarioImage = post('scenarios/image/delete', {
  summary: "Remove the scenario's picture",
  access: onScenario('edit'),
  input: z.object({ id }),
  output: nothing,
});

export const getScenarioImage = get('scenarios/{id}/image', {
  summary: "The scenario's picture",
  access: onScenario('read'),
  input: z.object({ id, v: id.optional().describe('Differs for each picture, so that one can be cached') }),
  output: z.unknown(),
});

export const publishScenario = post('scenarios/publish', {
  summary: 'Give every organisation a read-only copy of the scenario as it is now, or take that copy back',
  access: onScenario('publish'),
  input: z.object({ id, unpublish: z.boolean().default(false) }),
  output: nothing,
});

export const startDemoEvent = post('scenarios/demo', {
  summary: 'Create an event from the scenario that runs for a day, with the caller on one of two teams',
  access: onScenario('read'),
  input: z.object({ id }),
  output: z.object({ EventId: z.string() }),
});

export const deleteScenario = post('scenarios/delete', {
  summary: 'Delete a scenario and its public copy. Events that were made from it keep what they copied',
  access: onScenario('edit'),
  input: z.object({ id }),
  output: nothing,
});
