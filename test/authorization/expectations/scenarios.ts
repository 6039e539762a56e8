import * as api from '../../../src/contract/exercises/scenarios/endpoints.ts';
import { expectation, type Role, ROLES, type World } from '../world.ts';

const ANY_MANAGER: Role[] = ['outsider', 'manager', 'operator'];
const PICTURE = { ext: 'svg', data: btoa('<svg/>') };

const hiddenFrom = ROLES.slice(ROLES.indexOf('outsider'), ROLES.indexOf('manager'));
export const managers = { allowed: 'manager' as const, hiddenFrom, readOnly: true };

export const inScenario =
  <const Fields>(fields: Fields) =>
  async ({ people }: World) => {
    const { ScenarioId: id } = await people.manager.call(api.createScenario, { name: 'Heist' });
    return { id, ...fields };
  };

export default [
  expectation(api.listScenarios, { allowed: ANY_MANAGER, input: () => ({}) }),
  expectation(api.createScenario, { allowed: ANY_MANAGER, input: () => ({ name: 'New' }), readOnly: true }),
  expectation(api.getScenario, { ...managers, input: inScenario({}) }),
  expectation(api.updateScenario, { ...managers, input: inScenario({ name: 'Renamed' }) }),
  expectation(api.updateScenarioFlags, { ...managers, input: inScenario({ flags: [] as never[] }) }),
  expectation(api.updateSuggestedLabs, { ...managers, input: inScenario({ labIds: [] as never[] }) }),
  expectation(api.updateScenarioImage, { ...managers, input: inScenario(PICTURE) }),
  expectation(api.deleteScenarioImage, { ...managers, input: inScenario({}) }),
  expectation(api.getScenarioImage, {
    ...managers,
    async input(world) {
      const input = await inScenario(PICTURE)(world);
      await world.people.manager.call(api.updateScenarioImage, input);
      return { id: input.id };
    },
  }),
  expectation(api.publishScenario, { allowed: 'operator', hiddenFrom, input: inScenario({}) }),
  expectation(api.startDemoEvent, { ...managers, input: inScenario({}) }),
  expectation(api.deleteScenario, { allowed: 'manager', hiddenFrom, input: inScenario({}) }),
];
