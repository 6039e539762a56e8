import type { Terminal } from '@xterm/xterm';
import { listTerminals, watchTerminal } from '../../../contract/connect/terminals/endpoints.ts';
import type { TerminalMessage, Watcher, WatchMode } from '../../../contract/connect/terminals/entities.ts';
import { toRequest } from '../../../contract/endpoint.ts';
import {
  openConsole,
  openTerminal,
  type TerminalRequest,
} from '../../../contract/ranges/systems/endpoints.ts';
import { call, socketAddress } from '../../api/client.ts';
import { messageOf } from '../../api/failures.ts';

export interface Target {
  VpcId: string;
  InstanceId: string;
  /** Someone's open terminal to look in on, in place of a new shell. */
  TerminalId?: string;
  Mode?: WatchMode;
}

interface Listener {
  onReady: () => void;
  onWatchers: (watchers: Watcher[]) => void;
}

export type Ending = { kind: 'exited' } | { kind: 'failed'; message: string };

/** Well under what a server or a proxy takes in one frame, so that a large paste arrives. */
const FRAME_BYTES = 16 * 1024;

const addressOf = ({ cols, rows }: Terminal, { VpcId, InstanceId, TerminalId, Mode }: Target) =>
  TerminalId
    ? toRequest(watchTerminal, { VpcId, TerminalId, Mode })
    : toRequest(openTerminal, { VpcId, InstanceId, cols, rows });

function pipe(terminal: Terminal, target: Target, { onReady, onWatchers }: Listener, signal: AbortSignal) {
  const { url } = addressOf(terminal, target);
  const socket = new WebSocket(socketAddress(url));
  socket.binaryType = 'arraybuffer';
  signal.addEventListener('abort', () => socket.close());

  function send(frame: string | Uint8Array<ArrayBuffer>) {
    if (socket.readyState === WebSocket.OPEN) socket.send(frame);
  }
  const request = (message: TerminalRequest) => send(JSON.stringify(message));
  const reportSize = () => request({ type: 'resize', cols: terminal.cols, rows: terminal.rows });
  function type(bytes: Uint8Array<ArrayBuffer>) {
    for (let at = 0; at < bytes.length; at += FRAME_BYTES) send(bytes.subarray(at, at + FRAME_BYTES));
  }
  const subscriptions = [
    terminal.onData((text) => type(new TextEncoder().encode(text))),
    terminal.onBinary((text) => type(Uint8Array.from(text, (character) => character.charCodeAt(0)))),
    terminal.onResize(reportSize),
  ];

  let ending: Ending = { kind: 'failed', message: 'The connection was lost' };
  socket.addEventListener('message', ({ data }: MessageEvent<string | ArrayBuffer>) => {
    if (typeof data !== 'string') {
      // Acknowledged once xterm has taken it in, so that a flood slows the system rather than the tab.
      terminal.write(new Uint8Array(data), () => request({ type: 'ack', bytes: data.byteLength }));
      return;
    }
    const message = JSON.parse(data) as TerminalMessage;
    if (message.type === 'ready') {
      reportSize();
      onReady();
    } else if (message.type === 'watchers') {
      onWatchers(message.watchers);
    } else if (message.type === 'size') {
      // In turn, after the output that was drawn for the former size.
      terminal.write('', () => terminal.resize(message.cols, message.rows));
    } else {
      ending = message.type === 'exit' ? { kind: 'exited' } : { kind: 'failed', message: message.message };
      socket.close();
    }
  });

  return new Promise<Ending>((resolve) => {
    socket.addEventListener('close', () => {
      for (const subscription of subscriptions) subscription.dispose();
      resolve(ending);
    });
  });
}

async function isStillOpen({ VpcId, TerminalId }: Target, signal: AbortSignal) {
  const { Terminals } = await call(listTerminals, { VpcId }, { signal });
  return Terminals.some((each) => each.TerminalId === TerminalId);
}

/** Joins a terminal to a shell on a system, and tells how that ended. */
export async function runSession(
  terminal: Terminal,
  target: Target,
  listener: Listener,
  signal: AbortSignal,
): Promise<Ending> {
  try {
    // A browser hides why a WebSocket was refused. These calls are refused for the same reasons, in words.
    if (!target.TerminalId) await call(openConsole, target, { signal });
    else if (!(await isStillOpen(target, signal))) return { kind: 'exited' };
  } catch (error) {
    return { kind: 'failed', message: messageOf(error, 'Failed to start console session') };
  }
  return pipe(terminal, target, listener, signal);
}
