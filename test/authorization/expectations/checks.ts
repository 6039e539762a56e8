import * as checks from '../../../src/contract/exercises/checks/endpoints.ts';
import { updateEventFlags } from '../../../src/contract/exercises/events/endpoints.ts';
import * as injects from '../../../src/contract/exercises/injects/endpoints.ts';
import { giveTemplate } from '../../support/events.ts';
import { expectation, type World } from '../world.ts';
import { inEvent, managers, participants } from './events.ts';
import { inScenario, managers as scenarioManagers } from './scenarios.ts';

const NOTICE = { injects: [{ Name: 'Lunch', Announcement: 'It is served' }] };

async function withCheck(world: World) {
  const input = await inEvent({})(world);
  await giveTemplate(world.people.manager.call, input.eventId);
  const { Flags } = await world.people.manager.call(updateEventFlags, {
    eventId: input.eventId,
    flags: [{ Name: 'Telnet', Kind: 'check', Check: { Type: 'closed', System: '10.10.0.20', Port: 23 } }],
  });
  return { ...input, flagId: Flags[0]!.FlagId };
}

async function withInject(world: World) {
  const { eventId } = await inEvent({})(world);
  const { Injects } = await world.people.manager.call(injects.updateEventInjects, { eventId, ...NOTICE });
  return { eventId, injectId: Injects[0]!.InjectId };
}

export default [
  expectation(checks.getOwnChecks, { ...participants, input: withCheck }),
  expectation(checks.runCheck, { ...participants, input: withCheck, readOnly: true }),
  expectation(checks.listTeamChecks, { ...managers, input: withCheck }),
  expectation(checks.tryCheck, { ...managers, input: withCheck, readOnly: true }),
  expectation(injects.listAnnouncements, { ...participants, input: inEvent({}) }),
  expectation(injects.getEventInjects, { ...managers, input: inEvent({}) }),
  expectation(injects.updateEventInjects, {
    ...managers,
    input: inEvent({ injects: [] as never[] }),
    readOnly: true,
  }),
  ...[injects.fireInject, injects.retryInject].map((endpoint) =>
    expectation(endpoint, { ...managers, input: withInject, readOnly: true }),
  ),
  expectation(injects.listInjectRuns, { ...managers, input: withInject }),
  expectation(injects.getScenarioInjects, { ...scenarioManagers, input: inScenario({}) }),
  expectation(injects.updateScenarioInjects, {
    ...scenarioManagers,
    input: inScenario({ injects: [] as never[] }),
  }),
];
