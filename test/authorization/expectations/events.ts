import * as events from '../../../src/contract/exercises/events/endpoints.ts';
import * as joining from '../../../src/contract/exercises/events/joining.ts';
import * as teams from '../../../src/contract/exercises/events/teams.ts';
import * as techniques from '../../../src/contract/exercises/flags/techniques.ts';
import * as scoring from '../../../src/contract/exercises/scoring/endpoints.ts';
import { anEvent } from '../../support/events.ts';
import { expectation, type Role, ROLES, type World } from '../world.ts';

const NOT_TAKING_PART: Role[] = ['outsider', 'noAccess', 'viewer', 'editor', 'creator'];
const ANY_MANAGER: Role[] = ['outsider', 'manager', 'operator'];

export const managers = { allowed: 'manager' as const, hiddenFrom: NOT_TAKING_PART };
export const participants = {
  allowed: ['limited', 'manager', 'operator'] as Role[],
  hiddenFrom: NOT_TAKING_PART,
};

/** A running event in which `limited` and both managers are on one team. */
export const inEvent =
  <const Fields>(fields: Fields) =>
  async ({ server, people }: World) => {
    const { eventId, Flags, addPlayer } = await anEvent(server, { manager: people.manager });
    const { TeamId: teamId } = await people.manager.call(teams.addTeam, { eventId, name: 'Red' });
    for (const person of [people.limited, people.manager, people.operator]) await addPlayer(teamId, person);
    return { eventId, teamId, userId: people.limited.userId, flagId: Flags[0]!.FlagId, ...fields };
  };

async function withCode(world: World) {
  const { JoinCode } = await world.people.manager.call(
    joining.setJoinLink,
    await inEvent({ enabled: true })(world),
  );
  const account = { name: 'Ada', email: `ada@${world.organisationId}.test`, password: 'Tilt-yard-1' };
  return { code: JoinCode!, account };
}

export default [
  expectation(events.listEvents, { allowed: ANY_MANAGER, input: () => ({}) }),
  expectation(events.listOwnEvents, { allowed: 'outsider', input: () => ({}) }),
  expectation(events.createEvent, {
    allowed: ANY_MANAGER,
    input: () => ({ name: 'New', start: '2030-01-01T09:00:00Z', end: '2030-01-02T09:00:00Z' }),
    readOnly: true,
  }),
  expectation(events.getEvent, { ...participants, input: inEvent({}) }),
  expectation(events.updateEvent, { ...managers, input: inEvent({ name: 'Renamed' }), readOnly: true }),
  expectation(events.updateEventFlags, {
    ...managers,
    input: inEvent({ flags: [] as never[] }),
    readOnly: true,
  }),
  expectation(events.updateEventImage, {
    ...managers,
    input: inEvent({ ext: 'svg', data: btoa('<svg/>') }),
    readOnly: true,
  }),
  expectation(events.deleteEventImage, { ...managers, input: inEvent({}), readOnly: true }),
  expectation(events.getEventImage, {
    ...participants,
    async input(world) {
      const input = await inEvent({ ext: 'svg', data: btoa('<svg/>') })(world);
      await world.people.manager.call(events.updateEventImage, input);
      return { eventId: input.eventId };
    },
  }),
  expectation(events.deleteEvent, { ...managers, input: inEvent({}) }),

  expectation(teams.listTeams, { ...managers, input: inEvent({}) }),
  expectation(teams.addTeam, { ...managers, input: inEvent({ name: 'Blue' }) }),
  expectation(teams.renameTeam, { ...managers, input: inEvent({ name: 'Blue' }), readOnly: true }),
  expectation(teams.getHoldings, { ...managers, input: inEvent({}) }),
  expectation(teams.deleteTeam, { ...managers, input: inEvent({}) }),
  expectation(teams.addParticipant, { ...managers, input: inEvent({}), readOnly: true }),
  expectation(teams.importParticipants, {
    ...managers,
    input: inEvent({ list: 'not an address' }),
    readOnly: true,
  }),
  expectation(teams.suggestParticipants, { ...managers, input: inEvent({}) }),
  expectation(teams.moveParticipant, { ...managers, input: inEvent({}), readOnly: true }),
  expectation(teams.removeParticipant, { ...managers, input: inEvent({}) }),

  expectation(joining.getJoinLink, { ...managers, input: inEvent({}) }),
  expectation(joining.setJoinLink, { ...managers, input: inEvent({ enabled: true }), readOnly: true }),
  expectation(joining.getTeamCode, {
    allowed: ['limited', 'manager', 'operator'],
    hiddenFrom: NOT_TAKING_PART,
    async input(world) {
      const input = await inEvent({ enabled: true })(world);
      await world.people.manager.call(joining.setJoinLink, input);
      return input;
    },
    readOnly: true,
  }),
  expectation(joining.previewJoin, { allowed: 'signedOut', input: withCode }),
  expectation(joining.joinEvent, {
    allowed: ROLES.filter((role) => role !== 'outsider'),
    input: withCode,
    readOnly: true,
  }),

  expectation(techniques.listTechniques, { allowed: 'outsider', input: () => ({}) }),
  expectation(techniques.uploadTechniques, {
    allowed: 'operator',
    input: () => ({}),
    passesWith: 'unsupported_media_type',
    readOnly: true,
  }),
  expectation(techniques.fetchTechniques, {
    allowed: 'operator',
    input: ({ server }) => ({ url: `${server.url}/healthz` }),
    passesWith: 'invalid_input',
    readOnly: true,
  }),
  expectation(techniques.resetTechniques, { allowed: 'operator', input: () => ({}), readOnly: true }),

  expectation(scoring.submitFlag, { ...participants, input: inEvent({ flag: 'a guess' }), readOnly: true }),
  expectation(scoring.revealHint, { ...participants, input: inEvent({}), readOnly: true }),
  expectation(scoring.getScores, { ...participants, input: inEvent({}) }),
  expectation(scoring.getScoreboard, { allowed: 'signedOut', input: inEvent({}) }),
  expectation(scoring.streamScoreboard, { allowed: 'signedOut', input: inEvent({}) }),
];
