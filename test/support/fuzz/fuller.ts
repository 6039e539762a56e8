import type { Endpoint } from '../../../src/contract/endpoint.ts';
import { updateEventFlags } from '../../../src/contract/exercises/events/endpoints.ts';
import {
  updateEventInjects,
  updateScenarioInjects,
} from '../../../src/contract/exercises/injects/endpoints.ts';
import { updateScenarioFlags } from '../../../src/contract/exercises/scenarios/endpoints.ts';
import { saveSubnet } from '../../../src/contract/ranges/network/endpoints.ts';
import { saveParameters } from '../../../src/contract/ranges/scripts/endpoints.ts';
import { saveCredentials } from '../../../src/contract/ranges/systems/settings.ts';

const System = '10.10.0.10';
const flag = { Name: 'Flag', CorrectAnswers: ['a'], Hint: 'Look' };
const inject = { Name: 'Lunch', Announcement: 'It is served' };
const rule = { protocol: 'tcp', ipRange: '10.10.0.0/24' };
const login = { Protocol: 'SSH', Username: 'user' };

/** Where the authorization test's input has an empty list, whose members have rules that no schema shows. */
export const fuller = new Map<Endpoint, object>([
  [updateEventFlags, { flags: [flag] }],
  [updateScenarioFlags, { flags: [{ ...flag, Kind: 'check', Check: { Type: 'http', System, Port: 80 } }] }],
  [updateEventInjects, { injects: [{ ...inject, Action: { Type: 'script', System, Script: 'true' } }] }],
  [
    updateScenarioInjects,
    { injects: [{ ...inject, Action: { Type: 'playbook', System, PlaybookId: 'system-report' } }] },
  ],
  [saveSubnet, { Subnet: { Inbound: [rule], Outbound: [rule] } }],
  [saveCredentials, { Console: login, Cached: [login] }],
  [saveParameters, { Parameters: [{ Name: 'SIZE' }] }],
]);
