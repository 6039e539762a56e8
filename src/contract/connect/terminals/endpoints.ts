import { z } from 'zod';
import { onEvent, onRange } from '../../access.ts';
import { get } from '../../endpoint.ts';
import { id } from '../../fields.ts';
import { liveTerminal, terminalMessage, watchMode } from './entities.ts';

const terminals = z.object({ Terminals: z.array(liveTerminal).describe('Oldest first') });

export const listTerminals = get('lab/terminals', {
  summary: "The terminals that are open on a range's systems",
  access: onRange('canWatchTerminals'),
  input: z.object({ VpcId: id }),
  output: terminals,
});

export const listEventTerminals = get('events/{eventId}/terminals', {
  summary: "The terminals that are open in the ranges of an event's teams",
  access: onEvent,
  input: z.object({ eventId: id }),
  output: terminals,
});

export const watchTerminal = get('lab/terminals/watch', {
  summary: "A WebSocket to someone's open terminal, which tells them so. Its frames are a terminal's",
  access: onRange('canWatchTerminals'),
  input: z.object({ VpcId: id, TerminalId: id, Mode: watchMode.default('watch') }),
  output: terminalMessage,
});
