import * as api from '../../../src/contract/exercises/team-ranges/endpoints.ts';
import { anEventWithRanges } from '../../support/team-ranges.ts';
import { expectation, type Role, type World } from '../world.ts';

const NOT_TAKING_PART: Role[] = ['outsider', 'noAccess', 'editor', 'creator'];

const managers = { allowed: 'manager' as const, hiddenFrom: NOT_TAKING_PART, readOnly: true };

/** A running event with `limited` on the team that the input names, and `viewer` on another. */
const inEvent =
  <const Fields>(fields: Fields) =>
  async ({ server, people }: World) => {
    const { eventId, addPlayer } = await anEventWithRanges(server, { manager: people.manager });
    await addPlayer(undefined, people.viewer);
    const { teamId } = await addPlayer(undefined, people.limited);
    await people.manager.call(api.updateTeamRangeSettings, { eventId, selfReset: true });
    return { eventId, teamId, ...fields };
  };

export default [
  expectation(api.launchTeamRange, {
    allowed: ['limited', 'manager', 'operator'],
    hiddenFrom: [...NOT_TAKING_PART, 'viewer'],
    input: inEvent({}),
    readOnly: true,
  }),
  expectation(api.resetOwnRange, {
    allowed: ['limited', 'viewer'],
    hiddenFrom: NOT_TAKING_PART,
    input: inEvent({}),
    passesWith: 'wrong_state',
  }),
  expectation(api.listTeamRanges, { ...managers, input: inEvent({}) }),
  expectation(api.actOnTeamRanges, { ...managers, input: inEvent({ action: 'stop', teamId: undefined }) }),
  expectation(api.updateTeamRangeSettings, { ...managers, input: inEvent({ selfLaunch: false }) }),
  expectation(api.moveToVersion, { ...managers, input: inEvent({}) }),
  expectation(api.getEventHosts, { ...managers, input: inEvent({}) }),
  expectation(api.listPlantings, { ...managers, input: inEvent({}) }),
  expectation(api.rehearse, { ...managers, input: inEvent({}) }),
  expectation(api.getRehearsal, { ...managers, input: inEvent({}) }),
];
