import * as api from '../../../src/contract/exchange/imports/endpoints.ts';
import { expectation } from '../world.ts';
import { inEvent, managers } from './events.ts';

const withoutFile = { passesWith: 'unsupported_media_type', readOnly: true } as const;
const config = 'ludus: [{ vm_name: box, template: debian-12, vlan: 10, ip_last_octet: 10 }]';

export default [
  expectation(api.importEvent, {
    ...withoutFile,
    allowed: ['outsider', 'manager', 'operator'],
    input: () => ({}),
  }),
  expectation(api.importTasks, { ...withoutFile, ...managers, input: inEvent({}) }),
  expectation(api.importRoster, { ...withoutFile, ...managers, input: inEvent({}) }),
  expectation(api.convertLudus, {
    allowed: ['outsider', 'creator', 'manager', 'operator'],
    input: () => ({ Path: 'config.yml', Base64: btoa(config) }),
    readOnly: true,
  }),
];
