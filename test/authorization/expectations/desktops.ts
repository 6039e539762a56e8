import * as desktops from '../../../src/contract/connect/desktops/endpoints.ts';
import * as files from '../../../src/contract/ranges/systems/files.ts';
import { expectation, inRange, onRange } from '../world.ts';

const nothingThere = { passesWith: 'wrong_state', readOnly: true } as const;
const unreachable = { ...onRange('limited'), passesWith: 'system_unreachable', readOnly: true } as const;

export default [
  expectation(desktops.getDesktopTicket, { ...onRange('limited'), input: inRange({}), ...nothingThere }),
  expectation(desktops.openDesktop, { ...onRange('limited'), input: inRange({ Ticket: 'none' }) }),
  expectation(desktops.cacheCredentials, { ...onRange('viewer'), input: inRange({}), ...nothingThere }),
  expectation(files.listSystemFiles, { ...unreachable, input: inRange({}) }),
  expectation(files.downloadSystemFile, { ...unreachable, input: inRange({ FileName: 'notes' }) }),
  expectation(files.uploadSystemFile, { ...unreachable, input: inRange({ FileName: 'notes' }) }),
];
