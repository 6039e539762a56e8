import { once } from 'node:events';
import { type IncomingMessage, request } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { WebSocket } from 'ws';
import type { Client } from '../../src/contract/client.ts';
import { connectToApp } from '../../src/contract/ranges/apps/endpoints.ts';

interface Options {
  method?: string;
  headers?: Record<string, string>;
  body?: Buffer | string;
  /** Where to connect, when that is not the address's own port. */
  port?: number;
}

/** A request to loopback in another host's name, as a browser makes for `*.localhost`. */
export async function visit(address: string, { method, headers, body, port }: Options = {}) {
  const url = new URL(address);
  const outgoing = request({
    host: '127.0.0.1',
    port: port ?? url.port,
    path: url.pathname + url.search,
    method,
    headers: { host: url.host, ...headers },
    agent: false,
  });
  const [response] = (await once(outgoing.end(body), 'response')) as [IncomingMessage];
  const bytes = await buffer(response);
  return { status: response.statusCode, headers: response.headers, bytes, text: bytes.toString() };
}

/** Presses Connect, and keeps the cookie that the ticket is traded for. */
export async function openApp(call: Client, VpcId: string, AppId: string) {
  const { url } = await call(connectToApp, { VpcId, AppId });
  const { origin, host, port } = new URL(url);
  const entered = await visit(url);
  const cookie = entered.headers['set-cookie']![0]!.split(';')[0]!;
  return {
    url,
    origin,
    cookie,
    entered,
    get: (path = '/', options: Options = {}) =>
      visit(origin + path, { ...options, headers: { cookie, ...options.headers } }),
    socket: (path = '/', headers = {}) =>
      new WebSocket(`ws://127.0.0.1:${port}${path}`, { headers: { host, origin, cookie, ...headers } }),
  };
}
