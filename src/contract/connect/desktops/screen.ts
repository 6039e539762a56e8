import { z } from 'zod';
import { onSystem } from '../../access.ts';
import { get, post } from '../../endpoint.ts';
import { systemIdentity } from '../../ranges/systems/endpoints.ts';
import { openDesktop } from './endpoints.ts';

export const getScreenTicket = post('lab/systems/screen/ticket', {
  summary:
    "A ticket to a virtual machine's own screen. It works once, for this user and this system, within a minute",
  access: onSystem('canAccess'),
  audit: false,
  input: systemIdentity,
  output: z.object({ Ticket: z.string() }),
});

export const openScreen = get('lab/systems/screen', {
  summary:
    "A WebSocket to a virtual machine's own screen. Binary frames carry RFB with no password. It waits for a machine that is about to start",
  access: onSystem('canAccess'),
  input: openDesktop.input,
  output: openDesktop.output,
});
