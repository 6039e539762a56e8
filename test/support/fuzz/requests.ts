// Sends what no client of ours would.
import { once } from 'node:events';
import { type IncomingMessage, maxHeaderSize, request } from 'node:http';
import { text } from 'node:stream/consumers';
import { gzipSync } from 'node:zlib';
import { WebSocket } from 'ws';
import { pathFields } from '../../../src/contract/endpoint.ts';
import type { Route } from '../../../src/server/platform/http/routes.ts';
import { toJson } from './values.ts';

export interface Wire {
  url: string;
  body?: string | Buffer;
  headers?: Record<string, string>;
}

/** Half a surrogate pair goes out as the three bytes that UTF-8 forbids. */
function encode(value: unknown) {
  const plain = typeof value === 'string' ? value : toJson(value);
  return plain.isWellFormed() ? encodeURIComponent(plain) : '%ED%A0%80';
}

export function wireOf({ endpoint, transport }: Route, input: Record<string, unknown>): Wire {
  const path = `/api/${endpoint.path.replaceAll(/\{(\w+)\}/g, (_, field) => encode(input[field] ?? ''))}`;
  const rest = Object.entries(input).filter(
    ([field, value]) => value !== undefined && !pathFields(endpoint).includes(field),
  );
  if (endpoint.method === 'POST' && transport === 'json')
    return { url: path, body: toJson(Object.fromEntries(rest)) };
  const pairs = rest.flatMap(([field, value]) => [value].flat().map((each) => `${field}=${encode(each)}`));
  return { url: `${path}?${pairs.join('&')}` };
}

const FORM = { 'content-type': 'multipart/form-data; boundary=b' };
const part = (name: string) =>
  `--b\r\nContent-Disposition: form-data; name="file"; filename="${name}"\r\n\r\n`;
const form = (name: string, content: string | Buffer) => ({
  headers: FORM,
  body: Buffer.concat([part(name), content, '\r\n--b--\r\n'].map((each) => Buffer.from(each))),
});

const FILES = {
  empty: '',
  bytes: Buffer.from([0xff, 0xfe, 0, 0xd8, 0x80, 0]),
  'broken zip': 'PK\u0003\u0004\0\0\0\0PK\u0005\u0006',
  'broken gzip': gzipSync('x'.repeat(5000)).subarray(0, 20),
  'deep JSON': toJson('@deep-array'),
  'odd table': 'email,name,team,value,flags,category\n"a\0@example.test",\u202e,"\0",1e99,"\0",\0\n"',
  'odd YAML': '- name: "\\0\\ud800"\n  hosts: &a [*a]\n',
};

/** Ways to spoil a request as a whole, by name. */
export function manglings({ endpoint, transport }: Route): [string, (valid: Wire) => Partial<Wire>][] {
  const headers: ReturnType<typeof manglings> = [
    [
      'a query that is not UTF-8',
      ({ url }) => ({ url: `${url}${url.includes('?') ? '&' : '?'}%ff=%&search=%c0` }),
    ],
    [
      'odd headers',
      () => ({ headers: { cookie: '=%; a="', range: 'bytes=9e99-', 'x-referrer': '//[\xff' } }),
    ],
  ];
  if (endpoint.method === 'GET') return headers;
  if (transport === 'raw')
    return [
      ...headers,
      ['a form that is cut short', () => ({ headers: FORM, body: `${part('a')}x` })],
      ['a form without parts', () => ({ headers: FORM, body: 'x' })],
      ['an odd file name', () => form('../\u202e%00😀'.repeat(60), 'x')],
      ...Object.entries(FILES).flatMap(([what, content]) =>
        ['zip', 'csv', 'yml'].map((kind): (typeof headers)[0] => [
          `${what} as ${kind}`,
          () => form(`a.${kind}`, content),
        ]),
      ),
    ];
  return [
    ...headers,
    ['a body that is cut short', ({ body }) => ({ body: body!.slice(0, -1) })],
    ['a body that is not UTF-8', () => ({ body: Buffer.from('{"\xff":"\xed\xa0\x80"}', 'latin1') })],
    ['a form for a body', () => form('a', 'x')],
    // Announcing it is enough, and the refusal cannot then be lost to a reset.
    [
      'too large a body',
      () => ({ body: '', headers: { 'content-length': String(2 ** 31), connection: 'close' } }),
    ],
    ...['null', '"text"', '7', toJson('@deep-array'), toJson('@prototype')].map(
      (body): (typeof headers)[0] => [`the body ${body.slice(0, 12)}`, () => ({ body })],
    ),
  ];
}

async function outcomeOf(response: IncomingMessage) {
  const status = response.statusCode!;
  if (response.headers['content-type'] !== 'text/event-stream') return { status, said: await text(response) };
  response.destroy();
  return { status, said: '' };
}

/** An open socket is sent nonsense, and closed. */
function overSocket(url: string, headers: Record<string, string>) {
  const socket = new WebSocket(url, { headers });
  let said = '';
  return new Promise<{ status: number; said: string }>((resolve, reject) => {
    socket.on('error', reject).on('message', (data: Buffer) => (said += data.toString()));
    socket.on('unexpected-response', (_request, response) => resolve(outcomeOf(response)));
    socket.on('close', () => resolve({ status: 101, said }));
    socket.on('open', () => {
      for (const frame of ['{', 'null', toJson('@deep-array'), Buffer.of(0, 255)]) socket.send(frame);
      socket.close();
    });
  }).finally(() => socket.terminate());
}

export async function send(baseUrl: string, { endpoint, transport }: Route, token: string, wire: Wire) {
  const headers = { authorization: `Bearer ${token}`, ...wire.headers };
  if (transport === 'socket') return overSocket(baseUrl + wire.url, headers);
  const sent = request(baseUrl, {
    path: wire.url,
    method: endpoint.method,
    // Fastify hangs up after it has refused an overlong address, and does not say that it will.
    agent: wire.url.length > maxHeaderSize / 2 ? false : undefined,
    headers: { ...(wire.body !== undefined && { 'content-type': 'application/json' }), ...headers },
  });
  const [response] = await once(sent.on('error', () => {}).end(wire.body), 'response');
  return outcomeOf(response);
}
