import { z } from 'zod';
import { epochMs } from '../../fields.ts';

export const watchMode = z.enum(['watch', 'join']).describe('Whoever has joined can also type');
export type WatchMode = z.infer<typeof watchMode>;

const watcher = z.object({ Name: z.string(), Mode: watchMode });
export type Watcher = z.infer<typeof watcher>;

export const liveTerminal = z.object({
  TerminalId: z.string(),
  VpcId: z.string(),
  TeamId: z.string().optional(),
  InstanceId: z.string(),
  SystemName: z.string(),
  UserName: z.string(),
  OpenedAt: epochMs,
  Watchers: z.array(watcher),
});
export type LiveTerminal = z.infer<typeof liveTerminal>;

export const TERMINAL_CLOSED = 'This terminal has been closed';

/** A text frame from the server. Output travels as binary frames. */
export const terminalMessage = z.discriminatedUnion('type', [
  z.object({ type: z.literal('ready') }),
  z.object({ type: z.literal('watchers'), watchers: z.array(watcher) }),
  // For watchers, whose screen follows the owner's.
  z.object({ type: z.literal('size'), cols: z.number(), rows: z.number() }),
  z.object({ type: z.literal('exit') }),
  z.object({ type: z.literal('error'), code: z.string(), message: z.string() }),
]);
export type TerminalMessage = z.infer<typeof terminalMessage>;
