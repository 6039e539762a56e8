import * as api from '../../../src/contract/exchange/bundles/endpoints.ts';
import { createScenario } from '../../../src/contract/exercises/scenarios/endpoints.ts';
import { templateOf } from '../../support/templates.ts';
import { expectation, ROLES } from '../world.ts';
import { inEvent, managers } from './events.ts';

const below = (role: 'creator' | 'manager') => ROLES.slice(ROLES.indexOf('outsider'), ROLES.indexOf(role));

export default [
  expectation(api.exportTemplate, {
    allowed: 'creator',
    hiddenFrom: below('creator'),
    readOnly: true,
    input: async ({ people, range }) => ({
      id: await templateOf(people.creator.call, (await range()).VpcId),
    }),
  }),
  expectation(api.exportScenario, {
    allowed: 'manager',
    hiddenFrom: below('manager'),
    readOnly: true,
    input: async ({ people }) => ({
      id: (await people.manager.call(createScenario, { name: 'Heist' })).ScenarioId,
    }),
  }),
  expectation(api.exportEvent, { ...managers, readOnly: true, input: inEvent({}) }),
  expectation(api.downloadBundle, {
    allowed: 'signedOut',
    input: () => ({ ticket: 'forged' }),
    passesWith: 'bad_signature',
  }),
  expectation(api.importBundle, {
    allowed: ['outsider', 'creator', 'manager', 'operator'],
    readOnly: true,
    input: () => ({}),
    passesWith: 'unsupported_media_type',
  }),
];
