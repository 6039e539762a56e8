import { afterAll, beforeAll, expect, test } from 'vitest';
import type { Client } from '../../src/contract/client.ts';
import { getHosting } from '../../src/contract/hosts/hosting.ts';
import { deleteRange, setPower } from '../../src/contract/ranges/lifecycle/endpoints.ts';
import { revertToSnapshot, takeSnapshot } from '../../src/contract/ranges/snapshots/endpoints.ts';
import { blankRange, ended, finished, type TestRange } from '../support/ranges.ts';
import { requires } from '../support/requirements.ts';
import { bootGuest, type Guest, guestMissing, SLOW_MS, TRIAL_URL } from './guest.ts';

let guest: Guest;
let call: Client;
let range: TestRange;
let [server, light] = ['', ''];

if (requires(guestMissing())) {
  beforeAll(async () => {
    guest = await bootGuest();
    call = guest.api(TRIAL_URL);
  });
  afterAll(() => guest?.remove());
}

test('an ordinary account with sudo can host, on pure cgroup v2', { timeout: SLOW_MS }, async () => {
  await expect
    .poll(async () => (await call(getHosting, {})).Hosts[0]!.Ready, { timeout: SLOW_MS / 2 })
    .toBe(true);
  const { Checks } = (await call(getHosting, {})).Hosts[0]!;
  expect(Checks).toContainEqual({ Name: 'Control groups', Status: 'ok', Detail: 'v2' });
  // The daemon had to load br_netfilter.
  expect((await guest.shell('cat /proc/sys/net/bridge/bridge-nf-call-iptables')).trim()).toBe('0');
  expect(await guest.shell('ps -o args= -u tiltyard')).toContain('tiltyard.js serve');
});

test('a systemd system boots, and runs services in groups of its own', { timeout: SLOW_MS }, async () => {
  range = await blankRange(call);
  server = (await finished(call, range.beginAdding({ Name: 'server', ImageId: 'debian' }), SLOW_MS))
    .InstanceId;

  expect(await range.output(server, 'systemctl is-system-running --wait; stat -f -c %T /sys/fs/cgroup')).toBe(
    'running\ncgroup2fs',
  );
  expect(await range.output(server, 'cat /proc/$(systemctl show --value -p MainPID cron)/cgroup')).toBe(
    '0::/system.slice/cron.service',
  );
});

test('its limits hold, and its root cannot lift them', { timeout: SLOW_MS }, async () => {
  const limits = 'cd /sys/fs/cgroup; cat memory.max memory.swap.max pids.max cpu.max';
  expect(await range.output(server, limits)).toBe(`${2 ** 30}\n0\n1024\n100000 100000`);
  expect(await range.output(server, 'cat /sys/fs/cgroup/io.max')).toMatch(/wbps=104857600 .*wiops=5000/);
  expect((await range.exec(server, 'echo max >/sys/fs/cgroup/memory.max')).Stderr).toMatch(
    /denied|not permitted/,
  );
  expect((await range.exec(server, `python3 -c 'b"x" * (1300 << 20)'`)).ExitCode).toBe(137);
  expect((await range.exec(server, 'unshare --user true')).ExitCode).toBe(1);
});

test(
  'systems on two subnets reach each other by name, and the gateway offers no more than DNS',
  { timeout: SLOW_MS },
  async () => {
    light = (await finished(call, range.beginAdding({ Name: 'light', SubnetId: range.back }), SLOW_MS))
      .InstanceId;
    expect(await range.output(light, 'nc -w 20 server 22 </dev/null | head -n 1')).toContain('SSH-2.0');
    expect((await range.exec(light, 'nc -z -w 2 10.10.1.1 8080')).ExitCode).toBe(1);
  },
);

test('a snapshot, a revert and a clean shutdown work', { timeout: SLOW_MS }, async () => {
  const { VpcId } = range;
  await range.output(server, 'cp /bin/true /root/kept; setcap cap_net_raw+ep /root/kept; rm /etc/issue');
  const { SnapId } = await finished(
    call,
    call(takeSnapshot, { VpcId, InstanceId: server, CustomerName: 'Kept' }),
    SLOW_MS,
  );
  await range.output(server, 'rm /root/kept');
  await finished(call, call(revertToSnapshot, { VpcId, InstanceId: server, SnapId }), SLOW_MS);
  expect(await range.output(server, 'getcap /root/kept; test ! -e /etc/issue')).toBe(
    '/root/kept cap_net_raw=ep',
  );

  const { Stages } = await ended(
    call,
    call(setPower, { VpcId, Power: 'off', InstanceIds: [server] }),
    SLOW_MS,
  );
  expect(Stages[0]!.Log).toContain('shut down cleanly');
  await finished(call, call(deleteRange, { vpcId: VpcId }), SLOW_MS);
});
