import { once } from 'node:events';
import { createServer } from 'node:http';
import { type AddressInfo, connect } from 'node:net';
import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest';
import { WebSocketServer } from 'ws';
import { outcomeOf } from '../../../../test/support/accounts.ts';
import { openApp, visit } from '../../../../test/support/app-tab.ts';
import { blankRange, finished } from '../../../../test/support/ranges.ts';
import { freePort } from '../../../../test/support/scratch.ts';
import { type TestServer, useTestServer } from '../../../../test/support/server.ts';
import { anEventWithRanges } from '../../../../test/support/team-ranges.ts';
import { rangeFrom, templateOf } from '../../../../test/support/templates.ts';
import { updateRange } from '../../../contract/library/templates/endpoints.ts';
import { getUserInfo, signOut } from '../../../contract/people/auth/endpoints.ts';
import { addPermissions, removePermission } from '../../../contract/people/users/permissions.ts';
import { connectToApp, saveApp } from '../../../contract/ranges/apps/endpoints.ts';
import { createImage } from '../../../contract/ranges/images/custom.ts';
import { getRange, setPower } from '../../../contract/ranges/lifecycle/endpoints.ts';
import { APP_REQUESTS } from '../../platform/allowances.ts';
import { heldRangeIds } from '../model/activity.ts';

const WEB = '10.10.0.20';

/** Stands in for every system. It answers with the request's headers, under those that the query asks for. */
const mirror = createServer((request, response) => {
  const asked = [...new URL(request.url!, 'http://any').searchParams].flat();
  response.writeHead(asked.includes('location') ? 302 : 200, asked).end(JSON.stringify(request.headers));
});
new WebSocketServer({ server: mirror }).on('connection', (socket) => socket.send('hello'));
beforeAll(() => once(mirror.listen(0, '127.0.0.1'), 'listening'));
afterAll(() => void mirror.close());

const answering = (headers: string[][]) =>
  `/?${new URLSearchParams(headers as [string, string][]).toString()}`;

async function aRangeWithApp(server: TestServer, Url = 'http://web/start?a=1') {
  const dial = vi
    .spyOn(server.provider, 'dial')
    .mockImplementation(async () => connect((mirror.address() as AddressInfo).port, '127.0.0.1'));
  const editor = await server.addUser({ isCreator: true });
  const student = await server.addUser({ organisationId: editor.organisationId });
  const range = await blankRange(editor.call);
  const { VpcId } = range;
  const web = await range.add({ Name: 'web', IpAddress: WEB });
  await editor.call(addPermissions, { vpcId: VpcId, userIds: [student.userId], permission: 'limited' });
  const save = async (fields: object) => (await editor.call(saveApp, { VpcId, ...fields })).AppId;
  const AppId = await save({ AppName: 'Site', Url, Attacker: true });
  const open = (id = AppId) => openApp(student.call, VpcId, id);
  return { ...range, dial, editor, student, web, AppId, save, open };
}

type Fixture = Awaited<ReturnType<typeof aRangeWithApp>>;

describe('under *.localhost', () => {
  const server = useTestServer();

  test('apps are checked, and Limited users have only the Attacker ones', async () => {
    const { VpcId, save, student, web, read, editor, open } = await aRangeWithApp(server);
    for (const [fields, message] of [
      [{ AppName: 'a' }, 'App URL Required.'],
      [{ Url: 'http://web' }, 'App Name Required.'],
      [{ AppName: 'a', Url: 'web' }, 'App URL must start with http(s)://'],
      [{ AppName: 'a', Url: 'http://web:99999' }, 'App URL is not a valid address'],
      [{ AppName: 'a', Url: 'http://a:b@web' }, 'App URL cannot hold a user name or password'],
    ] as const)
      await expect(save(fields)).rejects.toThrow(message);

    const AppId = await save({ AppName: 'Admin', Url: `https://${WEB}:8443` });
    expect((await read()).LabApps).toMatchObject([{ Name: 'Admin', InstanceId: web }, { Name: 'Site' }]);
    const seen = (await student.call(getRange, { vpcId: VpcId })).LabApps;
    expect(seen.map(({ Name, InstanceId }) => [Name, InstanceId])).toEqual([['Site', undefined]]);
    await expect(open(AppId)).rejects.toMatchObject({ code: 'not_found' });

    const other = await blankRange(editor.call);
    await expect(editor.call(saveApp, { VpcId: other.VpcId, AppId, Delete: true })).rejects.toThrow(
      'could not find app',
    );
    await finished(editor.call, editor.call(setPower, { VpcId, InstanceIds: [web], Power: 'off' }));
    await expect(open()).rejects.toThrow('The system is stopped');
  });

  test("an address leads to a system of the app's range, or nowhere", async () => {
    const { VpcId, save, open, dial, read } = await aRangeWithApp(server);
    const adminBox = (await read()).Systems.find(({ AdminBox }) => AdminBox)!;
    for (const host of [
      'localhost',
      '127.0.0.1',
      '[::1]',
      'web.example',
      '10.10.0.1',
      adminBox.IpAddress,
      adminBox.Hostname,
    ]) {
      const AppId = await save({ AppName: 'Elsewhere', Url: `http://${host}/`, Attacker: true });
      await expect(open(AppId)).rejects.toThrow(`No system in this range is called ${host}`);
    }

    const tab = await open();
    const leadTo = (location: string) => tab.get(answering([['location', location]]));
    expect((await leadTo('http://web/next?b#c')).headers.location).toBe(`${tab.origin}/next?b#c`);
    expect((await leadTo('//web//other.example')).headers.location).toBe(`${tab.origin}//other.example`);
    expect((await leadTo('https://other.example/')).headers.location).toBe('https://other.example/');
    expect((await leadTo('http://web:9000/')).status).toBe(502);
    expect((await leadTo(`http://${WEB}/`)).headers.location).toBe(`${tab.origin}/`);
    expect(JSON.parse((await tab.get()).text).host).toBe(WEB);
    expect(new Set(dial.mock.calls.filter(([id]) => id === VpcId).map(String))).toEqual(
      new Set([`${VpcId},${WEB},80`]),
    );
  });

  test('a user has so many requests to apps open, and each is given back when it ends', async () => {
    const { student, open } = await aRangeWithApp(server);
    const tab = await open();
    const caller = { key: student.userId, tier: 'user' } as const;
    const useUp = (count: number) => server.services.traffic.allowances.claim(APP_REQUESTS, caller, count);

    const release = useUp(APP_REQUESTS.most.user - 5);
    for (let n = 0; n < 20; n += 1) expect((await tab.get()).status).toBe(200);
    release();
    await vi.waitFor(() => useUp(APP_REQUESTS.most.user), 10_000);
    expect(await tab.get()).toMatchObject({
      status: 429,
      text: expect.stringContaining('You have 256 requests to apps open'),
    });
  });

  test('a ticket works once, for a minute, at its own app', async () => {
    const { VpcId, AppId, save, open, student } = await aRangeWithApp(server);
    const ticket = async () => (await student.call(connectToApp, { VpcId, AppId })).url;
    const tab = await open();
    expect(tab.origin).toBe(`http://${AppId}.localhost:${server.services.config.port}`);
    expect(tab.entered.headers.location).toBe(`${tab.origin}/start?a=1`);

    const raced = await ticket();
    const replies = await Promise.all([visit(raced), visit(raced), visit(tab.url)]);
    expect(replies.filter(({ status }) => status === 303)).toHaveLength(1);

    const second = await open(await save({ AppName: 'Second', Url: 'http://web:81', Attacker: true }));
    expect((await visit((await ticket()).replace(tab.origin, second.origin))).status).toBe(403);
    expect((await second.get('/', { headers: { cookie: tab.cookie } })).status).toBe(401);
    for (const path of ['/api/labs', '/%zz', '/'])
      expect(
        (await visit(tab.origin + path, { headers: { authorization: `Bearer ${student.token}` } })).text,
      ).toContain('You are not connected to this app');

    const late = await ticket();
    server.advanceClock(61_000);
    expect((await visit(late)).status).toBe(403);
    await server.restart();
    expect((await tab.get('/%zz')).status).toBe(200);
    server.advanceClock(12 * 3_600_000);
    expect((await tab.get()).status).toBe(401);
  });

  test('an app hears only its own address, and only from its own pages', async () => {
    const tab = await (await aRangeWithApp(server)).open();
    const headers = { origin: tab.origin, referer: `${tab.origin}/form`, 'x-forwarded-for': '192.0.2.1' };
    expect(JSON.parse((await tab.get('/', { headers })).text)).toEqual({
      host: 'web',
      origin: 'http://web',
      referer: 'http://web/form',
      connection: 'close',
    });
    const page = await tab.get(answering([['content-type', 'text/html']]), { headers });
    expect(JSON.parse(page.text).referer).toBe(`${tab.origin}/form`);

    const sibling = 'http://other.localhost';
    expect((await tab.get('/', { method: 'POST', headers: { origin: sibling } })).status).toBe(403);
    expect(
      (await tab.get('/', { headers: { 'sec-fetch-site': 'same-site', 'sec-fetch-dest': 'script' } })).status,
    ).toBe(403);
    await expect(once(tab.socket('/', { origin: sibling }), 'open')).rejects.toThrow('403');

    const form = { origin: 'null', 'sec-fetch-dest': 'document' };
    const postedFrom = async (site: string) =>
      (await tab.get('/', { method: 'POST', headers: { ...form, 'sec-fetch-site': site } })).status;
    expect([await postedFrom('same-origin'), await postedFrom('same-site')]).toEqual([200, 403]);
  });

  test.each<[string, (fixture: Fixture) => Promise<unknown>]>([
    [
      'its permission goes',
      (f) => f.editor.call(removePermission, { vpcId: f.VpcId, userId: f.student.userId }),
    ],
    ['its user signs out', (f) => f.student.call(signOut, {})],
    ['the app is no longer an Attacker one', (f) => f.save({ AppId: f.AppId, Attacker: false })],
    ['the app moves', (f) => f.save({ AppId: f.AppId, Url: 'http://web:81' })],
    ['the app is deleted', (f) => f.save({ AppId: f.AppId, Delete: true })],
  ])('a session holds its range on, and ends when %s', async (_, revoke) => {
    const fixture = await aRangeWithApp(server);
    const tab = await fixture.open();
    const socket = tab.socket();
    const closed = once(socket, 'close');
    expect(String((await once(socket, 'message'))[0])).toBe('hello');
    expect(heldRangeIds()).toContain(fixture.VpcId);

    await revoke(fixture);
    expect([401, 403]).toContain((await tab.get()).status);
    await closed;
    await expect.poll(heldRangeIds).not.toContain(fixture.VpcId);
  });

  test('apps travel with templates, Update Range and images', async () => {
    const { VpcId, AppId, editor, save, web, add } = await aRangeWithApp(server);
    const { call } = editor;
    const byAddress = await save({ AppName: 'Panel', Url: `https://${WEB}:8443/x` });
    const copy = await rangeFrom(call, await templateOf(call, VpcId));
    const urlsOfCopy = async () => (await copy.read()).LabApps.map(({ Url }) => Url).toSorted();
    const original = ['http://web/start?a=1', `https://${WEB}:8443/x`];
    expect(await urlsOfCopy()).toEqual(original);

    const image = { VpcId, Name: 'Web', AppIds: [AppId, byAddress] };
    await expect(call(createImage, { ...image, InstanceId: await add() })).rejects.toThrow(
      'Site is served by web',
    );
    const { ImageId } = await finished(call, call(createImage, { ...image, InstanceId: web }));
    await copy.add({ ImageId, Name: 'shop', IpAddress: '10.10.0.77' });
    expect(await urlsOfCopy()).toEqual([
      'http://shop/start?a=1',
      original[0],
      original[1],
      'https://10.10.0.77:8443/x',
    ]);

    await finished(call, call(updateRange, { VpcId: copy.VpcId }));
    expect(await urlsOfCopy()).toEqual(original);
  });

  test("each team opens its own copy of a template's Attacker app", async () => {
    const { VpcId, editor } = await aRangeWithApp(server);
    const manager = await server.addUser({ organisationId: editor.organisationId, isManager: true });
    const event = await anEventWithRanges(server, { manager });
    await event.update({ templateId: await templateOf(manager.call, VpcId) });
    const [blue, red] = [await event.addTeam('Blue'), await event.addTeam('Red')];
    await event.act('launch');
    const blues = (await event.reach('Ready', 'Ready'))[0]!.VpcId!;
    const AppId = (await blue.call(getRange, { vpcId: blues })).LabApps[0]!.Id;
    expect((await (await openApp(blue.call, blues, AppId)).get()).status).toBe(200);
    expect(await outcomeOf(red.call(connectToApp, { VpcId: blues, AppId }))).toBe('range_not_found');
  });

  test('someone on another machine is told what is missing', async () => {
    const { VpcId, AppId, student } = await aRangeWithApp(server);
    const { text } = await visit(`${server.url}/api/lab/apps/connect`, {
      method: 'POST',
      headers: {
        host: 'range.example',
        authorization: `Bearer ${student.token}`,
        'content-type': 'application/json',
      },
      body: JSON.stringify({ VpcId, AppId }),
    });
    expect(text).toContain('TILTYARD_APPS_URL');
  });
});

const firstPort = await freePort();

describe("on ports of the console's own host", () => {
  const server = useTestServer({ appsUrl: `http://127.0.0.1:${firstPort}-${firstPort + 1}` });

  test('each person has the whole block, and the port that they opened longest ago is reused', async () => {
    const { VpcId, AppId, open, save, editor } = await aRangeWithApp(server);
    const another = (port: number) => save({ AppName: 'More', Url: `http://web:${port}`, Attacker: true });
    const [first, second] = [await open(), await open(await another(81))];
    expect(second.origin).not.toBe(first.origin);
    expect((await open()).origin).toBe(first.origin);
    const third = await open(await another(82));
    expect(third.origin).toBe(second.origin);

    const editors = await openApp(editor.call, VpcId, AppId);
    expect(JSON.parse((await editors.get()).text).host).toBe('web');
    expect(JSON.parse((await third.get()).text).host).toBe('web:82');
    expect((await third.get('/sw.js', { headers: { 'service-worker': 'script' } })).status).toBe(403);
  });

  test("an app neither sees, sets, clears nor uses the console's cookie", async () => {
    const { open, save, student } = await aRangeWithApp(server);
    const [tab, other] = [
      await open(),
      await open(await save({ AppName: 'B', Url: 'http://web:81', Attacker: true })),
    ];
    const consoles = `tiltyard_${server.services.config.port}=${student.token}`;

    const { headers } = await tab.get(
      answering([
        ['set-cookie', `${consoles}; Path=/api`],
        ['set-cookie', `=${consoles}`],
        ['set-cookie', 'sid=1; HttpOnly; Secure; Domain=web'],
        ['clear-site-data', '"cookies"'],
        ['cache-control', 'max-age=9999'],
      ]),
    );
    expect(headers['set-cookie']).toEqual([expect.stringMatching(/^tiltyard_app-\w+_sid=1; HttpOnly$/)]);
    expect([headers['clear-site-data'], headers['cache-control']]).toEqual([undefined, 'no-store']);

    const jar = [
      consoles,
      tab.cookie,
      other.cookie,
      headers['set-cookie']![0]!.split(';')[0],
      'theme=dark',
    ].join('; ');
    const heard = async (app: typeof tab) =>
      JSON.parse((await app.get('/', { headers: { cookie: jar } })).text).cookie;
    expect([await heard(tab), await heard(other)]).toEqual(['sid=1; theme=dark', 'theme=dark']);

    const asConsole = async (sent: Record<string, string>) =>
      (await visit(`${server.url}/api/${getUserInfo.path}`, { headers: { cookie: jar, ...sent } })).status;
    expect(await asConsole({})).toBe(200);
    expect(await asConsole({ origin: tab.origin })).toBe(403);
    expect(await asConsole({ 'sec-fetch-site': 'same-site', 'sec-fetch-dest': 'image' })).toBe(401);
    expect(await asConsole({ cookie: `${consoles}; ${jar}` })).toBe(403);
  });
});

describe('under a wildcard domain, behind a TLS proxy', () => {
  const server = useTestServer({ url: 'https://range.example.test', appsUrl: 'https://*.example.test' });

  test('a sibling name cannot plant the cookie of the console or of an app', async () => {
    const { port } = server.services.config;
    const { VpcId, AppId, student } = await aRangeWithApp(server);
    const { url } = await student.call(connectToApp, { VpcId, AppId });
    expect(url).toMatch(`https://${AppId}.example.test/`);
    const [cookie] = (await visit(url, { port })).headers['set-cookie']!;
    expect(cookie).toMatch(/^__Host-.*; Path=\/; HttpOnly; SameSite=Lax; Secure$/);

    const status = async (address: string, sent: string) =>
      (await visit(address, { port, headers: { cookie: sent } })).status;
    expect(await status(new URL(url).origin, cookie!.split(';')[0]!)).toBe(200);
    const own = `https://range.example.test/api/${getUserInfo.path}`;
    expect(await status(own, `__Host-tiltyard_${port}=${student.token}`)).toBe(200);
    expect(await status(own, `tiltyard_${port}=${student.token}`)).toBe(401);
  });
});
