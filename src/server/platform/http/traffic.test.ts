import { once } from 'node:events';
import { request } from 'node:http';
import { createServer } from 'node:net';
import { json } from 'node:stream/consumers';
import { expect, onTestFinished, test, vi } from 'vitest';
import { WebSocket } from 'ws';
import { blankRange } from '../../../../test/support/ranges.ts';
import { type TestUser, useTestServer } from '../../../../test/support/server.ts';
import { openTunnel } from '../../../contract/connect/tunnels.ts';
import { toRequest } from '../../../contract/endpoint.ts';
import { signOut } from '../../../contract/people/auth/endpoints.ts';
import { getRange } from '../../../contract/ranges/lifecycle/endpoints.ts';
import { getOperation } from '../../../contract/ranges/operations/endpoints.ts';

const server = useTestServer({ maxConnections: '2' });

const bearer = ({ token }: TestUser) => ({ authorization: `Bearer ${token}` });

/** A range whose system greets whoever connects, and a way to open tunnels to it. */
async function greetingRange(owner: TestUser) {
  const range = await blankRange(owner.call);
  const InstanceId = await range.add({ IpAddress: '10.10.0.10' });
  const system = createServer((peer) => peer.on('error', () => {}).write('hello')).listen(0, '127.0.0.1');
  await once(system, 'listening');
  onTestFinished(() => void system.close());
  server.provider.listening.set(`${range.VpcId} 10.10.0.10:80`, (system.address() as any).port);

  async function tunnel(user: TestUser) {
    const { url } = toRequest(openTunnel, { VpcId: range.VpcId, InstanceId, Port: 80 });
    const socket = new WebSocket(server.url + url, { headers: bearer(user) });
    onTestFinished(() => socket.terminate());
    return { socket, said: String((await once(socket, 'message'))[0]) };
  }
  return { ...range, tunnel };
}

test('a user has so many sockets and no more, a manager four times as many, and closing one makes room', async () => {
  const user = await server.addUser({ isCreator: true });
  const manager = await server.addUser({ organisationId: user.organisationId, isManager: true });
  const { tunnel } = await greetingRange(user);
  const openAtOnce = async (who: TestUser, count: number) => {
    const all = await Promise.all(Array.from({ length: count }, () => tunnel(who)));
    return all.filter(({ said }) => said === 'hello');
  };

  const own = await openAtOnce(user, 4);
  expect(own).toHaveLength(2);
  expect(JSON.parse((await tunnel(user)).said)).toMatchObject({ type: 'error', code: 'connection_limit' });
  expect(await openAtOnce(manager, 9)).toHaveLength(8);

  own[0]!.socket.close();
  await expect.poll(async () => (await tunnel(user)).said).toBe('hello');
});

test('an upload that is under way is cut off when its sender signs out', async () => {
  const manager = await server.addUser({ isManager: true });
  const followed = vi.spyOn(server.services.authenticator, 'onAccessChange');
  const upload = request(`${server.url}/api/playbooks/upload`, {
    method: 'POST',
    headers: { ...bearer(manager), 'content-type': 'multipart/form-data; boundary=b' },
  });
  const broken = once(upload, 'error');
  upload.write('--b\r\nContent-Disposition: form-data; name="file"; filename="a.yml"\r\n\r\n- hosts');
  await expect.poll(() => followed.mock.calls.map(([userId]) => userId)).toContain(manager.userId);

  await manager.call(signOut, {});
  expect((await broken)[0]).toMatchObject({ code: 'ECONNRESET' });
});

test('a stop finishes requests in flight, refuses new ones, and tells streams and sockets why they end', async () => {
  const user = await server.addUser({ isCreator: true });
  const range = await greetingRange(user);
  const { socket } = await range.tunnel(user);
  const [told, closed] = [once(socket, 'message'), once(socket, 'close')];
  // One that reads nothing must not hold up the stop.
  (await range.tunnel(user)).socket.pause();
  const stream = (await fetch(`${server.url}/api/stream`, { headers: bearer(user) })).text();

  const held = server.provider.hold(({ verb }) => verb === 'startSystem');
  onTestFinished(held.release);
  const { OperationId: id } = await range.beginAdding({ Name: 'late' });
  const [waiting, halfSent] = [
    request(server.url + toRequest(getOperation, { id, wait: 60 }).url, {
      headers: { ...bearer(user), expect: '100-continue' },
    }).end(),
    request(`${server.url}/api/lab/launch`, {
      method: 'POST',
      headers: { ...bearer(user), 'content-type': 'application/json', expect: '100-continue' },
    }),
  ];
  const replies = [waiting, halfSent].map(async (each) => json((await once(each, 'response'))[0]));
  await Promise.all([once(waiting, 'continue'), once(halfSent, 'continue')]);

  // Nor must one that was refused.
  await once(
    new WebSocket(server.url + toRequest(openTunnel, { VpcId: 'a', InstanceId: 'a', Port: 80 }).url),
    'error',
  );
  const warned = vi.spyOn(server.services.log, 'warn');
  const restarted = server.restart();
  expect(JSON.parse(String((await told)[0]))).toMatchObject({ type: 'error', code: 'shutting_down' });
  expect((await closed)[0]).toBe(1001);
  expect(await stream).toMatch(/event: end\ndata: \{"code":"shutting_down"/);
  expect(await replies[0]).toMatchObject({ result: 'success', Status: 'running' });
  expect((await fetch(`${server.url}/readyz`)).status).toBe(503);
  await expect(range.read()).rejects.toMatchObject({ code: 'shutting_down' });

  halfSent.end(JSON.stringify({ Name: 'Last one', Subnets: [{ name: 'Front', cidr: '10.10.0.0/24' }] }));
  const { VpcId: vpcId } = (await replies[1]) as { VpcId: string };
  await restarted;
  expect(warned).not.toHaveBeenCalledWith({ requests: expect.any(Number) }, expect.anything());
  expect(await user.call(getRange, { vpcId })).toMatchObject({ Name: 'Last one' });
});
