import { once } from 'node:events';
import { beforeAll, describe, expect, test } from 'vitest';
import WebSocket from 'ws';
import { toRequest } from '../../src/contract/endpoint.ts';
import { getSshKey, retryRange, setPower } from '../../src/contract/ranges/lifecycle/endpoints.ts';
import { deleteSystem, execCommand, openTerminal } from '../../src/contract/ranges/systems/endpoints.ts';
import { useMachines } from '../support/machines.ts';
import { ended, finished, type TestRange } from '../support/ranges.ts';

const machines = useMachines();
const { call, virtual } = machines;

let range: TestRange;
let light: string;

beforeAll(async () => {
  if (!machines.available) return;
  range = await machines.blankRange();
  light = await range.add({ Name: 'light', ImageId: machines.ImageId });
});

const power = (Power: 'on' | 'off' | 'reboot', ...ids: string[]) =>
  call(setPower, { VpcId: range.VpcId, Power, InstanceIds: ids.length > 0 ? ids : undefined });

/** /run is emptied by a boot, so a file there tells one boot from the next. */
const markBoot = (system: string) => range.output(system, 'touch /run/same-boot');
const sameBoot = (system: string) =>
  range.exec(system, 'test -e /run/same-boot').then(
    ({ ExitCode }) => ExitCode === 0,
    () => 'unreachable',
  );

describe.each(virtual ? ['debian-vm'] : ['debian', 'debian-light'])('a %s system', (ImageId) => {
  let system: string;
  beforeAll(async () => {
    if (machines.available) system = await range.add({ Name: ImageId, ImageId });
  });

  test('shuts down cleanly and keeps its disk', async () => {
    await range.output(system, 'echo kept >/root/note');
    const { Stages } = await ended(call, power('off', system));
    if (machines.has('sight into guests')) expect(Stages[0]!.Log).toContain('shut down cleanly');
    expect(await range.system(system)).toMatchObject({ State: 'stopped', EC2State: 'stopped' });
    await expect(range.exec(system, 'true')).rejects.toThrow('The system is stopped');

    await finished(call, power('on', system));
    expect(await range.output(system, 'cat /root/note')).toBe('kept');
  });

  test('comes back from `reboot` typed inside it', async () => {
    await markBoot(system);
    await range.exec(system, '(sleep 0.2; reboot) >/dev/null 2>&1 &');
    await expect.poll(() => sameBoot(system)).toBe(false);
  });

  test('stays off after `poweroff` typed inside it, until it is started', async () => {
    await range.exec(system, '(sleep 0.2; poweroff) >/dev/null 2>&1 &');
    await expect.poll(async () => (await range.system(system)).State).toBe('stopped');
    await finished(call, power('on', system));
    expect(await range.output(system, 'ls /.poweroff 2>&1; true')).toContain('No such file');
  });

  test('is gone from the range and from DNS once deleted', async () => {
    await finished(call, call(deleteSystem, { VpcId: range.VpcId, InstanceId: system }));
    expect(await range.system(system)).toBeUndefined();
    await expect.poll(async () => (await range.exec(light, `getent hosts ${ImageId}`)).ExitCode).toBe(2);
  });
});

test('systemd comes up with no failed unit, and waiting for it leaves no trace in its log', async () => {
  const system = await range.add({ Name: 'units', ImageId: 'debian' });
  expect(await range.output(system, 'systemctl is-system-running --wait')).toBe('running');
  if (!machines.has('sight into guests')) return;
  expect(await range.output(system, 'journalctl --quiet --unit=ssh --priority=err')).toBe('');
});

test('a whole range stops, starts and reboots', async () => {
  await finished(call, power('off'));
  expect((await range.read()).State).toBe('Stopped');
  await finished(call, power('on'));
  expect((await range.read()).State).toBe('Running');

  await markBoot(light);
  await finished(call, power('reboot'));
  expect(await sameBoot(light)).toBe(false);
});

test.runIf(machines.has('DNS without the admin box'))(
  'with the admin box off there are no consoles, while systems and DNS go on',
  async () => {
    const adminBox = (await range.read()).Systems.find(({ AdminBox }) => AdminBox)!;
    const watch = `ping -c 1 -W 1 ${adminBox.IpAddress} >/dev/null || getent hosts admin-box >/tmp/while-off`;
    await range.output(
      light,
      `(for _ in $(seq 600); do ${watch}; [ ! -s /tmp/while-off ] || break; sleep 0.05; done) >/dev/null 2>&1 &`,
    );

    await finished(call, power('off', adminBox.InstanceId));
    await expect(range.exec(light, 'true')).rejects.toThrow('The Admin Box is off');
    await finished(call, range.beginAdding({ Name: 'added while off', ImageId: 'debian' }));

    await finished(call, power('on', adminBox.InstanceId));
    await expect
      .poll(async () => (await range.exec(light, 'cat /tmp/while-off')).Stdout)
      .toContain(adminBox.IpAddress);
  },
);

test.runIf(machines.has('sight into guests'))(
  'a system that cannot boot fails with its own words, and the others run',
  async () => {
    const broken = await range.add({ Name: 'broken' });
    await range.output(broken, 'rm /sbin/init');
    const operation = await ended(call, power('reboot', broken));

    expect(operation).toMatchObject({
      Status: 'failed',
      Failure: expect.stringContaining('/sbin/init: not found'),
    });
    expect(await range.system(broken)).toMatchObject({
      State: 'launch failed',
      Failure: expect.stringContaining('/sbin/init'),
    });
    expect(await range.output(light, 'echo well')).toBe('well');
    expect((await ended(call, call(retryRange, { VpcId: range.VpcId, InstanceId: broken }))).Status).toBe(
      'failed',
    );
    await finished(call, call(deleteSystem, { VpcId: range.VpcId, InstanceId: broken }));
  },
);

test.runIf(machines.has('addresses that can be taken'))(
  'a system that another has taken the address of is not mistaken for it',
  async () => {
    const victim = await range.add({ Name: 'victim', IpAddress: '10.10.0.50' });
    const thief = await range.add({ Name: 'thief', ImageId: machines.ImageId });
    await range.exec(victim, '(sleep 0.2; ip link set eth0 down) >/dev/null 2>&1 &');
    await range.output(
      thief,
      'ip address add 10.10.0.50/24 dev eth0; busybox arping -U -c 2 -I eth0 10.10.0.50; true',
    );
    await expect(range.exec(victim, 'true')).rejects.toThrow('10.10.0.50 does not answer');
  },
);

test("a host key that is not the system's own is refused", async () => {
  const system = await range.add({ Name: 'rekeyed' });
  await range.output(
    system,
    `key=$(/usr/sbin/sshd -T | awk '$1 == "hostkey" && /ed25519/ { print $2; exit }')
    ssh-keygen -q -t ed25519 -N '' -f /tmp/other && cat /tmp/other >"$key" && cat /tmp/other.pub >"$key.pub"`,
  );
  await expect(range.exec(system, 'true')).rejects.toThrow("is not this system's");
});

test('the downloaded key signs in with an ordinary ssh client', async () => {
  const { Key } = await call(getSshKey, { VpcId: range.VpcId, Type: 'pem' });
  const { Key: publicKey } = await call(getSshKey, { VpcId: range.VpcId, Type: 'pub' });
  await range.output(light, `umask 077; cat >/tmp/key <<'KEY'\n${Key}KEY`);
  expect(await range.output(light, 'ssh -i /tmp/key -o StrictHostKeyChecking=no units hostname')).toBe(
    'units',
  );
  expect(await range.output(light, 'ssh-keygen -y -f /tmp/key')).toBe(publicKey.trim());
});

test('exec reports both streams, the exit code, a time-out and a cut', async () => {
  expect(await range.exec(light, 'echo é; echo no >&2; exit 3')).toMatchObject({
    ExitCode: 3,
    Stdout: 'é\n',
    Stderr: 'no\n',
  });

  const slow = await call(execCommand, {
    VpcId: range.VpcId,
    InstanceId: light,
    Command: 'sleep 600',
    Timeout: 1,
  });
  expect(slow).toMatchObject({ ExitCode: 124, TimedOut: true });

  const flood = await range.exec(light, 'yes | head -c 3000000');
  expect([flood.Stdout.length, flood.Truncated]).toEqual([2 ** 20, true]);
});

test('a terminal resizes, and holds back a flood that is not acknowledged', async () => {
  const { url } = toRequest(openTerminal, { VpcId: range.VpcId, InstanceId: light, cols: 100, rows: 30 });
  const socket = new WebSocket(machines.url + url, {
    headers: { authorization: `Bearer ${machines.token}` },
  });
  let screen = '';
  socket.on('message', (data: Buffer) => (screen += data.toString()));
  await once(socket, 'open');
  const type = (line: string) => socket.send(Buffer.from(`${line}\n`));

  type('stty size');
  await expect.poll(() => screen).toContain('30 100');
  socket.send(JSON.stringify({ type: 'resize', cols: 61, rows: 17 }));
  type('stty size');
  await expect.poll(() => screen).toContain('17 61');

  type('yes | head -c 8000000; touch /tmp/flooded; exit');
  await expect.poll(() => screen.length).toBeGreaterThan(256 * 1024);
  expect((await range.exec(light, 'test -e /tmp/flooded')).ExitCode).toBe(1);
  expect(screen.length).toBeLessThan(512 * 1024);

  socket.on('message', (data: Buffer) => socket.send(JSON.stringify({ type: 'ack', bytes: data.length })));
  socket.send(JSON.stringify({ type: 'ack', bytes: screen.length }));
  await once(socket, 'close');
  expect(screen.endsWith('{"type":"exit"}')).toBe(true);
});
