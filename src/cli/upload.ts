// Sends a file of any size to the server, and shows how far it is.
import { randomUUID } from 'node:crypto';
import { type FileHandle, open } from 'node:fs/promises';
import { type IncomingMessage, request as plainRequest, type RequestOptions } from 'node:http';
import { request as secureRequest } from 'node:https';
import { basename } from 'node:path';
import { Readable } from 'node:stream';
import { json } from 'node:stream/consumers';
import { type Endpoint, type InputOf, type OutputOf, uploadUrl } from '../contract/endpoint.ts';
import { ApiError, type ErrorCode, errorReply } from '../contract/errors.ts';
import { MEGABYTE } from '../contract/units.ts';
import { messageOf } from '../os/errors.ts';
import { StartError } from '../server/platform/start-error.ts';
import { failureOf, type Remote } from './remote.ts';

/** One line on standard error that each call writes over, and an empty text clears. Only a terminal gets it. */
export function showProgress(text: string) {
  const { isTTY, columns } = process.stderr;
  if (isTTY) process.stderr.write(`\r\x1b[K${text.slice(0, (columns || 80) - 1)}`);
}

/** A multipart form with one part. Its length is known, so the server can refuse it unread. */
function formOf(file: FileHandle, name: string, size: number, onSent: (bytes: number) => void) {
  const boundary = randomUUID();
  const head = `--${boundary}\r\nContent-Disposition: form-data; name="file"; filename="${name.replaceAll(/["\\\p{Cc}]/gu, '_')}"\r\n\r\n`;
  const tail = `\r\n--${boundary}--\r\n`;
  async function* parts() {
    yield head;
    const content = file.createReadStream({ autoClose: false, highWaterMark: MEGABYTE });
    for await (const chunk of content) {
      yield chunk;
      onSent(content.bytesRead);
    }
    yield tail;
  }
  const headers = {
    'content-type': `multipart/form-data; boundary=${boundary}`,
    'content-length': Buffer.byteLength(head) + size + tail.length,
  };
  return { headers, body: Readable.from(parts(), { objectMode: false }) };
}

/** Not `fetch`, which gives up on a server that works for five minutes before it answers. */
async function post(url: string, headers: RequestOptions['headers'], body: Readable) {
  const request = (url.startsWith('https:') ? secureRequest : plainRequest)(url, { method: 'POST', headers });
  try {
    const response = await new Promise<IncomingMessage>((resolve, reject) => {
      body.on('error', reject).pipe(request.on('response', resolve).on('error', reject));
    });
    const reply = await json(response).catch(() => undefined);
    if (response.statusCode === 200 && reply) return reply;
    const { data } = errorReply.safeParse(reply);
    if (!data) throw new Error(`The server answered ${response.statusCode} ${response.statusMessage}`);
    throw new ApiError(data.code as ErrorCode, data.message, data.fields);
  } finally {
    // A refusal may come before the file has gone.
    body.destroy();
    request.destroy();
  }
}

/** Throws, in one line, unless this is a file that can be read. */
export async function sizeOfFile(path: string) {
  await using file = await open(path).catch((error: unknown) => {
    throw new StartError(`Could not read ${path}. ${messageOf(error)}`);
  });
  const facts = await file.stat();
  if (!facts.isFile()) throw new StartError(`${path} is not a file`);
  return facts.size;
}

/** For an endpoint that takes its input as the query, and a file as the part `file` of a multipart form. */
export async function upload<E extends Endpoint>(
  remote: Remote,
  endpoint: E,
  input: InputOf<E>,
  path: string,
) {
  const size = await sizeOfFile(path);
  await using file = await open(path);
  const { headers, body } = formOf(file, basename(path), size, (sent) =>
    showProgress(
      `Uploading ${basename(path)}: ${Math.floor((100 * sent) / size)}% of ${Math.ceil(size / MEGABYTE)} MB`,
    ),
  );
  try {
    const signed = { ...headers, authorization: `Bearer ${remote.token}` };
    return (await post(remote.url + uploadUrl(endpoint, input), signed, body)) as OutputOf<E>;
  } catch (error) {
    throw failureOf(remote, error);
  } finally {
    showProgress('');
  }
}
