import { Agent, type IncomingMessage, request as httpRequest } from 'node:http';
import type { Socket } from 'node:net';
import type { Readable } from 'node:stream';
import { HostUnavailableError } from '../../engine/provider.ts';
import {
  type CallName,
  type DaemonEvent,
  type DownloadCall,
  type Input,
  MAX_MESSAGE_BYTES,
  OTHER_VERSION,
  type Outcome,
  OUTCOME_TRAILER,
  type PlainCall,
  PROTOCOL_VERSION,
  type Reply,
  type Result,
  type UpgradedCall,
  VERSION_HEADER,
} from '../../host/protocol.ts';
import { PortClosedError } from '../../os/errors.ts';
import { linesOf } from '../../os/lines.ts';

interface CallOptions {
  signal?: AbortSignal;
  onEvent?: (event: DaemonEvent) => void;
  upload?: Readable;
}

/** Until it is restarted, such a daemon is as good as away. */
export class OtherVersionError extends HostUnavailableError {}

const agent = new Agent({ keepAlive: true, maxFreeSockets: 16 });

const unavailable = () => new HostUnavailableError('The host daemon on this machine does not answer');

/** Gives the reply, whose `socket` is the connection itself after an upgrade. */
function send(
  socketPath: string,
  name: CallName,
  input: unknown,
  options: CallOptions & { upgrade?: boolean },
) {
  const { signal, upload, upgrade } = options;
  signal?.throwIfAborted();
  const json = JSON.stringify(input);
  const query = upload || upgrade ? `?input=${encodeURIComponent(json)}` : '';
  const request = httpRequest({
    socketPath,
    // The daemon may leave part of an upload unread, which would block the next call on that connection.
    agent: !upload && agent,
    signal,
    method: 'POST',
    path: `/${name}${query}`,
    headers: {
      [VERSION_HEADER]: PROTOCOL_VERSION,
      ...(upgrade && { connection: 'upgrade', upgrade: 'tcp' }),
    },
    maxHeaderSize: MAX_MESSAGE_BYTES,
  });
  if (upload) upload.on('error', () => request.destroy()).pipe(request);
  else request.end(query ? undefined : json);

  return new Promise<IncomingMessage>((resolve, reject) => {
    request.on('error', ({ code }: NodeJS.ErrnoException) =>
      reject(code?.startsWith('HPE_') ? new OtherVersionError(OTHER_VERSION) : unavailable()),
    );
    request.on('upgrade', (response, socket, head) => {
      socket.on('error', () => {}).unshift(head);
      resolve(response);
    });
    request.on('response', (response) => {
      // The daemon may answer without reading all of an upload.
      response.on('close', () => request.writableEnded || request.destroy());
      if (response.headers[VERSION_HEADER] === PROTOCOL_VERSION) return resolve(response);
      request.destroy();
      return reject(new OtherVersionError(OTHER_VERSION));
    });
  });
}

function resultOf(outcome: Outcome | undefined) {
  if (!outcome) throw unavailable();
  if ('result' in outcome) return outcome.result;
  throw outcome.portClosed ? new PortClosedError(outcome.error) : new Error(outcome.error);
}

async function readReply(response: IncomingMessage, onEvent?: CallOptions['onEvent']) {
  let outcome: Outcome | undefined;
  try {
    for await (const line of linesOf(response, MAX_MESSAGE_BYTES)) {
      const reply = JSON.parse(line) as Reply;
      if ('event' in reply) onEvent?.(reply.event);
      else outcome = reply;
    }
  } catch (error) {
    if (error !== response.errored) throw error;
  }
  return resultOf(outcome);
}

export async function callDaemon<Name extends PlainCall>(
  socketPath: string,
  name: Name,
  input: Input<Name>,
  options: CallOptions = {},
) {
  return (await readReply(await send(socketPath, name, input, options), options.onEvent)) as Result<Name>;
}

/** Yields the bytes, and ends with the call's result. It fails unless all of them came. */
export async function* downloadFromDaemon<Name extends DownloadCall>(
  socketPath: string,
  name: Name,
  input: Input<Name>,
  signal?: AbortSignal,
) {
  const response = await send(socketPath, name, input, { signal });
  if (!response.headers.trailer) return (await readReply(response)) as Result<Name>;
  try {
    yield* response as AsyncIterable<Buffer>;
  } catch {
    throw unavailable();
  }
  const trailer = response.trailers[OUTCOME_TRAILER];
  return resultOf(trailer ? (JSON.parse(decodeURIComponent(trailer)) as Outcome) : undefined) as Result<Name>;
}

export async function connectThroughDaemon<Name extends UpgradedCall>(
  socketPath: string,
  name: Name,
  input: Input<Name>,
): Promise<Socket> {
  const response = await send(socketPath, name, input, { upgrade: true });
  if (response.statusCode !== 101) await readReply(response);
  return response.socket;
}
