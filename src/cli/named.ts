// Templates, scenarios and events, by the name or id that a user gives.
import { listEvents } from '../contract/exercises/events/endpoints.ts';
import { listScenarios } from '../contract/exercises/scenarios/endpoints.ts';
import { listTemplates } from '../contract/library/templates/endpoints.ts';
import { allPages } from './client-command.ts';
import { findNamed, type Remote } from './remote.ts';

export const templatesOf = async ({ call }: Remote) => (await call(listTemplates, {})).templates;

export const findTemplate = async (remote: Remote, wanted: string) =>
  findNamed('template', wanted, await templatesOf(remote), ({ id, name }) => [id, name]);

export const scenariosOf = async ({ call }: Remote) => (await call(listScenarios, {})).Scenarios;

export const findScenario = async (remote: Remote, wanted: string) =>
  findNamed('scenario', wanted, await scenariosOf(remote), ({ ScenarioId, Name }) => [ScenarioId, Name]);

export const eventsOf = ({ call }: Remote, { old }: { old?: boolean }) =>
  allPages(
    (paging) => call(listEvents, { ...paging, old }),
    ({ Events }) => Events,
  );

export const findEvent = async (remote: Remote, wanted: string) =>
  findNamed('event', wanted, await eventsOf(remote, { old: true }), ({ EventId, Name }) => [EventId, Name]);
