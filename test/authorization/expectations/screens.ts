import { getScreenTicket, openScreen } from '../../../src/contract/connect/desktops/screen.ts';
import { expectation, inRange, onRange } from '../world.ts';

export default [
  expectation(getScreenTicket, {
    ...onRange('limited'),
    input: inRange({}),
    passesWith: 'wrong_state',
    readOnly: true,
  }),
  expectation(openScreen, { ...onRange('limited'), input: inRange({ Ticket: 'none' }) }),
];
