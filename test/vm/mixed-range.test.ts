// One range with a container and a virtual machine, taken through its life on this host. The tests run in order.
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import type { Client } from '../../src/contract/client.ts';
import { exportTemplate } from '../../src/contract/exchange/bundles/endpoints.ts';
import { deleteTemplate } from '../../src/contract/library/templates/endpoints.ts';
import { deleteRange, setPower } from '../../src/contract/ranges/lifecycle/endpoints.ts';
import { revertToSnapshot } from '../../src/contract/ranges/snapshots/endpoints.ts';
import * as settings from '../../src/contract/ranges/systems/settings.ts';
import { fetchBundle, sendBundle } from '../support/bundles.ts';
import { asRoot, hostingMissing, type Installation, startInstallation } from '../support/installation.ts';
import { leftoversOf, processesOf } from '../support/leftovers.ts';
import { blankRange, finished, type TestRange } from '../support/ranges.ts';
import { requires } from '../support/requirements.ts';
import { rangeFrom, snapshotOf, templateOf } from '../support/templates.ts';
import { addMixedPair, greeting, noVirtualMachines, SLOW_MS } from '../support/virtual-machines.ts';

vi.setConfig({ testTimeout: SLOW_MS });
const patiently = { timeout: SLOW_MS / 2, interval: 500 };

let installation: Installation;
let call: Client;
let range: TestRange;
let [VpcId, box, vm] = ['', '', ''];

if (requires(hostingMissing() ?? noVirtualMachines)) {
  beforeAll(async () => {
    installation = await startInstallation();
    await installation.hostReady();
    call = installation.call;
    range = await blankRange(call);
    VpcId = range.VpcId;
    ({ box, vm } = await addMixedPair(call, range));
  });
  afterAll(() => installation?.remove());
}

const bootId = () => range.output(vm, 'cat /proc/sys/kernel/random/boot_id');
const done = (started: Promise<{ OperationId: string }>) => finished(call, started, SLOW_MS);

async function expectRightClock() {
  const before = Date.now() / 1000;
  const clock = Number(await range.output(vm, 'date +%s'));
  // The hardware clock counts whole seconds.
  expect(clock).toBeGreaterThan(before - 3);
  expect(clock).toBeLessThan(Date.now() / 1000 + 3);
}

test('it takes a hostname, a second interface and a password without a reboot', async () => {
  const [boot, system] = [await bootId(), { VpcId, InstanceId: vm }];
  await done(call(settings.saveSystemInfo, { ...system, Hostname: 'target' }));
  expect(await range.output(vm, 'hostname')).toBe('target');

  const addresses = () => range.output(vm, 'hostname -I');
  const first = await addresses();
  await done(call(settings.saveSystemNetwork, { ...system, SubnetId: range.front, IpAddress: '10.10.0.99' }));
  expect(await addresses()).toBe(`${first} 10.10.0.99`);
  expect(await greeting(range, box, '10.10.0.99')).toBe('SSH-2.0');
  await done(call(settings.saveSystemNetwork, { ...system, Delete: true }));
  expect(await addresses()).toBe(first);

  const Console = { Protocol: 'SSH', Username: 'analyst', Password: `no: "$x" #é` } as const;
  await call(settings.saveCredentials, { ...system, Console });
  await expect.poll(() => range.output(vm, 'whoami').catch(String), patiently).toBe('analyst');
  await call(settings.saveCredentials, { ...system, Console: null });
  expect(await bootId()).toBe(boot);
});

test('it runs on while the server and the daemon are killed and started again', async () => {
  const [boot, processes] = [await bootId(), await processesOf(VpcId, vm)];
  await installation.kill();
  await installation.start();
  await installation.hostReady();
  expect([await bootId(), await processesOf(VpcId, vm)]).toEqual([boot, processes]);
});

/** The container writes a line, and waits for the machine to write it too. Neither syncs. */
const FOLLOWER = `
import socket
peer = socket.create_server(("", 7000)).accept()[0]
with open("/root/lines", "wb", 0) as lines:
    while peer.recv(1): lines.write(b"\\n"); peer.send(b".")`;
const LEADER = `
import socket, time
while (peer := socket.socket()).connect_ex(("target", 7000)): time.sleep(0.2)
with open("/root/lines", "wb", 0) as lines:
    while True: lines.write(b"\\n"); peer.send(b"."); peer.recv(1); time.sleep(0.01)`;

const lines = async (system: string) => Number(await range.output(system, 'cat /root/lines | wc -l'));

test('a full snapshot holds both at one instant, and the clock is right after it and after a revert', async () => {
  await range.output(vm, `setsid python3 -c '${FOLLOWER}' >/dev/null 2>&1 &`);
  await range.output(box, `setsid python3 -c '${LEADER}' >/dev/null 2>&1 &`);
  await expect.poll(() => lines(vm), patiently).toBeGreaterThan(10);
  const SnapId = await snapshotOf(call, VpcId);
  await expectRightClock();
  await range.output(vm, 'touch /root/later; date --set 2001-01-01; busybox hwclock -w; sync');

  await done(call(revertToSnapshot, { VpcId, SnapId }));
  const [led, followed] = [await lines(box), await lines(vm)];
  expect(followed).toBeGreaterThan(10);
  expect([0, 1]).toContain(led - followed);
  expect(await range.output(vm, 'ls /root')).toBe('lines');
  await expectRightClock();
});

test('a template of it launches twice, and the copies share nothing that they write', async () => {
  await range.output(vm, 'echo built >/root/note');
  const templateId = await templateOf(call, VpcId);
  const copies = await Promise.all([
    rangeFrom(call, templateId, {}, SLOW_MS),
    rangeFrom(call, templateId, {}, SLOW_MS),
  ]);

  for (const [number, copy] of copies.entries()) {
    const systems = (await copy.read()).Systems;
    const [target, container] = ['vm', 'box'].map((name) => systems.find(({ Name }) => Name === name)!);
    expect([target!.Kind, container!.Kind]).toEqual(['vm', 'container']);
    const note = await copy.output(target!.InstanceId, `echo ${number} >>/root/note; sync; cat /root/note`);
    expect(note).toBe(`built\n${number}`);
    expect(await greeting(copy, container!.InstanceId, 'target')).toBe('SSH-2.0');
    expect(await greeting(copy, target!.InstanceId, 'box')).toBe('SSH-2.0');
    await done(call(deleteRange, { vpcId: copy.VpcId }));
  }
  expect(await range.output(vm, 'cat /root/note')).toBe('built');
});

test("a template's bundle brings the machine's disk back, after the template has gone", async () => {
  const id = await templateOf(call, VpcId, { name: 'To carry' });
  const bundle = await fetchBundle(await call(exportTemplate, { id }));
  await call(deleteTemplate, { id });
  const { Id, LeftOut } = await sendBundle(installation, bundle);
  expect(LeftOut).toEqual([]);

  const copy = await rangeFrom(call, Id, {}, SLOW_MS);
  const target = (await copy.read()).Systems.find(({ Kind }) => Kind === 'vm')!.InstanceId;
  expect(await copy.output(target, 'hostname; ls /root; cat /root/note')).toBe('target\nlines\nnote\nbuilt');
  expect(await greeting(copy, target, 'box')).toBe('SSH-2.0');
  await done(call(deleteRange, { vpcId: copy.VpcId }));
});

test('a power-off from inside stays, and it comes back with a bigger disk and type', async () => {
  const system = { VpcId, InstanceId: vm };
  await range.exec(vm, 'setsid poweroff >/dev/null 2>&1 &').catch(() => {});
  await expect.poll(async () => (await range.system(vm)).State, patiently).toBe('stopped');

  await done(call(settings.saveSystemSpecs, { ...system, DiskSize: 12 }));
  await done(call(settings.saveSystemSpecs, { ...system, Type: 'medium' }));
  await done(call(setPower, { VpcId, Power: 'on', InstanceIds: [vm] }));
  const facts = `cat /root/note; nproc; df -BG --output=size / | tail -n 1 | tr -d ' '; free -m | awk '/Mem/ { print ($2 > 1800) }'`;
  expect(await range.output(vm, facts)).toBe('built\n2\n12G\n1');
});

test('it is started again when QEMU dies, and deleting it leaves nothing', async () => {
  const boot = await bootId();
  await asRoot('kill', '-KILL', (await processesOf(VpcId, vm))[0]!);
  await expect.poll(() => bootId().catch(() => boot), patiently).not.toBe(boot);

  await done(call(deleteRange, { vpcId: VpcId }));
  await expect.poll(() => leftoversOf(VpcId)).toEqual([]);
});
