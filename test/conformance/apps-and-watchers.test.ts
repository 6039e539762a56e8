import { createHash, randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { beforeAll, expect, test } from 'vitest';
import { listTerminals, watchTerminal } from '../../src/contract/connect/terminals/endpoints.ts';
import { saveApp } from '../../src/contract/ranges/apps/endpoints.ts';
import { openTerminal } from '../../src/contract/ranges/systems/endpoints.ts';
import { openApp } from '../support/app-tab.ts';
import { useMachines } from '../support/machines.ts';
import type { TestRange } from '../support/ranges.ts';
import { terminalAt } from '../support/terminals.ts';
import { until } from '../support/waiting.ts';
import { serveWebApp } from '../support/web-app.ts';

const machines = useMachines();
const { call, url, token } = machines;
let range: TestRange;
let web: string;

beforeAll(async () => {
  if (!machines.available) return;
  range = await machines.blankRange();
  web = await range.add({ Name: 'web' });
});

async function open(Url: string) {
  const { AppId } = await call(saveApp, { VpcId: range.VpcId, AppName: 'Notes', Url });
  return openApp(call, range.VpcId, AppId);
}

test("a system's web app is reached over HTTP, self-signed HTTPS and WebSockets", async () => {
  await serveWebApp(range, web);
  const redirecting = await open('http://web/');
  expect(await redirecting.get('/cookies')).toMatchObject({
    status: 302,
    headers: { location: `${redirecting.origin}/cookies` },
  });

  const upload = randomBytes(8 * 2 ** 20);
  const download = Buffer.alloc(
    8 * 2 ** 20,
    Uint8Array.from({ length: 256 }, (_, byte) => byte),
  );
  const { IpAddress } = await range.system(web);
  for (const tab of [await open('http://web:8000/'), await open(`https://${IpAddress}/`), redirecting]) {
    expect((await tab.get('/cookies')).text).toBe('[]');
    expect((await tab.get('/upload', { method: 'POST', body: upload })).text).toBe(
      createHash('sha256').update(upload).digest('hex'),
    );
    expect((await tab.get('/large')).bytes.equals(download)).toBe(true);

    const socket = tab.socket('/socket');
    await once(socket, 'open');
    socket.send('lance');
    expect(String((await once(socket, 'message'))[0])).toBe('LANCE');
    socket.terminate();
  }

  for (const [address, reason] of [
    ['http://web:81/', `Nothing listens on port 81 of ${IpAddress}`],
    ['https://web:8000/', 'web:8000 does not speak HTTPS'],
    ['http://web:22/', 'http://web:22 did not answer as a web server does'],
  ] as const)
    expect(await (await open(address)).get()).toMatchObject({
      status: 502,
      text: expect.stringContaining(reason),
    });
});

test('a terminal is watched and joined in plain sight, and no watcher holds it up', async () => {
  const { VpcId } = range;
  const owner = await terminalAt(url, token, openTerminal, { VpcId, InstanceId: web, cols: 100, rows: 30 });
  const shows = (terminal: typeof owner, text: string) =>
    until(`${text} is shown`, () => terminal.screen.includes(text));
  const told = () =>
    owner.messages.flatMap((each) =>
      each.type === 'watchers' ? [each.watchers.map(({ Mode }) => Mode)] : [],
    );
  owner.type('echo before-$((1 + 1))\n');
  await shows(owner, 'before-2');

  const { TerminalId } = (await call(listTerminals, { VpcId })).Terminals[0]!;
  const watcher = await terminalAt(url, token, watchTerminal, { VpcId, TerminalId });
  await shows(watcher, 'before-2');
  watcher.type('touch /tmp/watcher\n');
  watcher.socket.send(JSON.stringify({ type: 'resize', cols: 20, rows: 5 }));
  watcher.socket.ping();
  await once(watcher.socket, 'pong');

  const helper = await terminalAt(url, token, watchTerminal, { VpcId, TerminalId, Mode: 'join' });
  helper.type('touch /tmp/helper; echo size=$(stty size)\n');
  await shows(owner, 'size=30 100');
  expect(await range.output(web, 'ls /tmp')).toBe('helper');
  expect(told()).toEqual([['watch'], ['watch', 'join']]);
  helper.socket.close();
  owner.socket.send(JSON.stringify({ type: 'resize', cols: 61, rows: 17 }));
  await expect.poll(() => told().at(-1)).toEqual(['watch']);
  await expect.poll(() => watcher.messages).toContainEqual({ type: 'size', cols: 61, rows: 17 });

  watcher.drawing = false;
  owner.type('yes | head -c 4000000; echo after-$((1 + 2))\n');
  await shows(owner, 'after-3');
  expect(watcher.bytes).toBeLessThan(512 * 1024);
  watcher.draw();
  await shows(watcher, 'after-3');

  owner.type('exit\n');
  await once(watcher.socket, 'close');
  expect(watcher.messages.at(-1)).toEqual({ type: 'exit' });
  expect((await call(listTerminals, { VpcId })).Terminals).toEqual([]);
  const late = await terminalAt(url, token, watchTerminal, { VpcId, TerminalId });
  expect(late.messages).toMatchObject([{ type: 'error', message: 'This terminal has been closed' }]);
});
