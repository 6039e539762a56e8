import { z } from 'zod';
import { inEvent, onEvent, onScenario } from '../../access.ts';
import { get, post } from '../../endpoint.ts';
import { epochMs, id, nothing, pagination, paging } from '../../fields.ts';
import { FLAG_LIST_BYTES } from '../flags/entities.ts';
import { announcement, inject, injectList, injectListInput, injectRun, runStatus } from './entities.ts';

const oneInject = z.object({ eventId: id, injectId: id });

export const getEventInjects = get('events/{eventId}/injects', {
  summary: "The event's injects, and how far each has got",
  access: onEvent,
  input: z.object({ eventId: id }),
  output: injectList.extend({
    Injects: z.array(
      inject.extend({
        DueAt: epochMs.optional().describe('If it has a minute, has not fired, and no pause holds it back'),
        Teams: z.record(runStatus, z.number()).optional().describe('Once an action has been fired'),
      }),
    ),
  }),
});

export const updateEventInjects = post('events/injects', {
  summary: "Replace the event's injects. One whose minute has passed fires at once",
  access: onEvent,
  maxBodyBytes: FLAG_LIST_BYTES,
  input: injectListInput.extend({ eventId: id }),
  output: injectList,
});

export const fireInject = post('events/injects/fire', {
  summary: 'Fire an inject now. One that has fired stays as it is',
  access: onEvent,
  input: oneInject,
  output: nothing,
});

export const retryInject = post('events/injects/retry', {
  summary: "Run an inject's action again for the teams where it failed",
  access: onEvent,
  input: oneInject,
  output: nothing,
});

export const listInjectRuns = get('events/{eventId}/injects/{injectId}', {
  summary: "How an inject's action went for each team, failures first",
  access: onEvent,
  input: oneInject.extend(paging()),
  output: z.object({ Runs: z.array(injectRun), pagination }),
});

export const listAnnouncements = get('events/{eventId}/announcements', {
  summary: 'What has been announced, newest first',
  access: inEvent,
  input: z.object({ eventId: id }),
  output: z.object({ Announcements: z.array(announcement) }),
});

export const getScenarioInjects = get('scenarios/{id}/injects', {
  summary: "The scenario's injects",
  access: onScenario('read'),
  input: z.object({ id }),
  output: injectList,
});

export const updateScenarioInjects = post('scenarios/injects', {
  summary: "Replace the scenario's injects",
  access: onScenario('edit'),
  maxBodyBytes: FLAG_LIST_BYTES,
  input: injectListInput.extend({ id }),
  output: injectList,
});
