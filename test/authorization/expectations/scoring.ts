import { updateEvent } from '../../../src/contract/exercises/events/endpoints.ts';
import * as control from '../../../src/contract/exercises/scoring/control.ts';
import * as scoring from '../../../src/contract/exercises/scoring/endpoints.ts';
import * as report from '../../../src/contract/exercises/scoring/report.ts';
import { expectation } from '../world.ts';
import { inEvent, managers, participants } from './events.ts';

const award = inEvent({ points: 5, reason: 'A fine report' });

export default [
  expectation(scoring.getCtftimeFeed, { allowed: 'signedOut', input: inEvent({}) }),
  expectation(scoring.downloadTaskFile, {
    ...participants,
    input: inEvent({ id: 'doc-none' }),
    passesWith: 'not_found',
    readOnly: true,
  }),
  ...[control.freezeScores, control.revealScores, control.pauseEvent, control.resumeEvent].map((endpoint) =>
    expectation(endpoint, { ...managers, input: inEvent({}), readOnly: true }),
  ),
  expectation(control.giveAward, { ...managers, input: award, readOnly: true }),
  expectation(control.deleteAward, {
    ...managers,
    async input(world) {
      const input = await award(world);
      const { AwardId } = await world.people.manager.call(control.giveAward, input);
      return { eventId: input.eventId, awardId: AwardId };
    },
  }),
  expectation(control.grantSolve, { ...managers, input: inEvent({}), readOnly: true }),
  expectation(control.revokeSolve, { ...managers, input: inEvent({}), readOnly: true }),
  expectation(control.hideTeam, { ...managers, input: inEvent({}), readOnly: true }),
  expectation(control.listSubmissions, { ...managers, input: inEvent({}) }),
  expectation(report.exportReport, { ...managers, input: inEvent({}) }),
  expectation(report.getReport, {
    ...participants,
    async input(world) {
      const input = await inEvent({})(world);
      const end = new Date(world.server.services.now().getTime() - 1000).toISOString();
      await world.people.manager.call(updateEvent, { eventId: input.eventId, end });
      return input;
    },
  }),
];
