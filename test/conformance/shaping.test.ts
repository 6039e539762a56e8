// What a builder changes through the API, seen from inside the machines.
import { beforeAll, expect, test } from 'vitest';
import { saveDhcp, saveSubnet } from '../../src/contract/ranges/network/endpoints.ts';
import { getImages } from '../../src/contract/ranges/systems/endpoints.ts';
import * as systems from '../../src/contract/ranges/systems/settings.ts';
import { useMachines } from '../support/machines.ts';
import { finished, type TestRange } from '../support/ranges.ts';

const [WEB, WEB_SECOND, PROBE] = ['10.10.0.10', '10.10.1.20', '10.10.1.10'];

const machines = useMachines();
const { call, virtual, ImageId } = machines;
let range: TestRange;
let web: string;
let probe: string;

beforeAll(async () => {
  if (!machines.available) return;
  range = await machines.blankRange();
  [web, probe] = await Promise.all([
    range.add({ Name: 'web', ImageId, IpAddress: WEB }),
    range.add({ Name: 'probe', SubnetId: range.back, IpAddress: PROBE }),
  ]);
});

/** Makes a change to the range or to `web`, and waits for its operation and for nothing else. */
const change = (endpoint: any, input: object) =>
  finished(call, call(endpoint, { VpcId: range.VpcId, InstanceId: web, ...input }) as any);

const inWeb = (command: string) => range.output(web, command);
const bootTime = () => inWeb("cat /proc/sys/kernel/random/boot_id; cut -d' ' -f22 /proc/1/stat");
const GREETING_SECONDS = virtual ? 15 : 1.5;
const reachesSsh = async (from: string, host: string) =>
  (await range.exec(from, `timeout ${GREETING_SECONDS} bash -c 'head -c3 </dev/tcp/${host}/22'`)).Stdout ===
  'SSH';

test('a new hostname is seen by the guest and by its neighbours, without a reboot', async () => {
  const booted = await bootTime();
  await change(systems.saveSystemInfo, { Hostname: 'shop' });
  expect(await inWeb('hostname -s')).toBe('shop');
  expect(await range.output(probe, 'getent hosts shop')).toContain(WEB);
  expect((await range.exec(probe, 'getent hosts web')).Stdout).toBe('');
  expect(await bootTime()).toBe(booted);
});

test('a second interface comes and goes live, and the system answers on both', async () => {
  const booted = await bootTime();
  await change(systems.saveSystemNetwork, { SubnetId: range.back, IpAddress: WEB_SECOND });
  expect(await inWeb('ip -4 -o address')).toContain(`${WEB_SECOND}/`);
  expect([await reachesSsh(probe, WEB), await reachesSsh(probe, WEB_SECOND)]).toEqual([true, true]);

  await change(systems.saveSystemNetwork, { Delete: true });
  expect(await inWeb('ip -4 -o address')).not.toContain(WEB_SECOND);
  expect([await reachesSsh(probe, WEB), await reachesSsh(probe, WEB_SECOND)]).toEqual([true, false]);
  expect(await bootTime()).toBe(booted);
});

test.runIf(machines.has('rules that bind'))(
  'a rule edit takes effect at once, and never shuts out the console',
  async () => {
    const ssh = { protocol: 'tcp', fromPort: 22, toPort: 22, ipRange: `${PROBE}/32` };
    const allowing = async (Inbound: object[]) => {
      await change(saveSubnet, { SubnetId: range.front, Subnet: { Inbound } });
      return reachesSsh(probe, WEB);
    };
    expect(await allowing([{ ...ssh, fromPort: 23, toPort: 80 }])).toBe(false);
    expect(await inWeb('echo here')).toBe('here');
    expect(await allowing([ssh])).toBe(true);

    await change(saveSubnet, { SubnetId: range.back, Subnet: { Outbound: [] } });
    expect(await reachesSsh(probe, WEB)).toBe(false);
    await change(saveSubnet, {
      SubnetId: range.back,
      Subnet: { Outbound: [{ ...ssh, ipRange: `${WEB}/32` }] },
    });
    expect(await reachesSsh(probe, WEB)).toBe(true);
  },
);

test('a new subnet carries traffic, and can be deleted once it is empty', async () => {
  const { SubnetId }: any = await change(saveSubnet, { Subnet: { Name: 'DMZ', CidrBlock: '10.10.7.0/24' } });
  await change(systems.saveSystemNetwork, { SubnetId, IpAddress: '10.10.7.7' });
  await change(systems.saveSystemNetwork, { InstanceId: probe, SubnetId });
  expect(await reachesSsh(probe, '10.10.7.7')).toBe(true);
  for (const InstanceId of [web, probe])
    await change(systems.saveSystemNetwork, { InstanceId, Delete: true });
  await change(saveSubnet, { SubnetId, Delete: true });
  expect(await inWeb('ip -4 route')).not.toContain('10.10.7.');
});

test('guests are given the DHCP settings', async () => {
  await change(saveDhcp, { DhcpOptions: { Domain: 'corp.test' } });
  expect(await inWeb('cat /etc/resolv.conf')).toMatch(/^(search|domain) corp\.test$/m);
  expect(await inWeb('getent hosts probe.corp.test')).toContain(PROBE);

  await change(saveDhcp, { DhcpOptions: { DnsServers: [PROBE, WEB] } });
  expect(await inWeb('grep ^nameserver /etc/resolv.conf')).toBe(`nameserver ${PROBE}\nnameserver ${WEB}`);
  await change(saveDhcp, { DhcpOptions: { DnsServers: [] } });
  expect(await inWeb('getent hosts probe')).toContain(PROBE);
});

test('the guest sees a new type and a larger disk, and keeps its files', async () => {
  const medium = (await call(getImages, { VpcId: range.VpcId })).systemTypes[1]!;
  const memoryMb = async () => Number(await inWeb("free -m | awk '/^Mem/ {print $2}'"));
  const diskGb = async () => Number(await inWeb('df -B1 --output=size / | tail -1')) / 2 ** 30;
  await inWeb('echo kept >/root/note');
  expect(await memoryMb()).toBeLessThan(medium.RAM * 1024);
  expect(await diskGb()).toBeLessThanOrEqual(8);

  await change(systems.saveSystemSpecs, { Type: medium.Id });
  // A kernel of its own does not count what it takes itself.
  const keptMb = medium.RAM * 1024 - (await memoryMb());
  expect(keptMb).toBeGreaterThanOrEqual(0);
  expect(keptMb).toBeLessThanOrEqual(virtual ? 128 : 0);
  await change(systems.saveSystemSpecs, { DiskSize: 20 });
  // The file system keeps a little for itself.
  expect(await diskGb()).toBeGreaterThan(19);
  expect(await diskGb()).toBeLessThanOrEqual(20);
  expect(await inWeb('cat /root/note')).toBe('kept');
});

test.runIf(machines.has('a shared kernel'))(
  'kernel access opens nested user namespaces, and closes them again',
  async () => {
    const canNest = async () => (await range.exec(web, 'unshare --user true')).ExitCode === 0;
    expect(await canNest()).toBe(false);
    await change(systems.saveSystemInfo, { KernelAccess: true });
    expect(await canNest()).toBe(true);
    await change(systems.saveSystemInfo, { KernelAccess: false });
    expect(await canNest()).toBe(false);
  },
);

test("commands sign in with the console entry's user, password and port", async () => {
  const signInAs = (Console: object | null) =>
    call(systems.saveCredentials, {
      VpcId: range.VpcId,
      InstanceId: web,
      Console: Console && ({ Protocol: 'SSH', Username: 'alice', ...Console } as any),
    });
  const login = () => inWeb('echo "$(whoami) ${SSH_CONNECTION##* }"');
  await inWeb('useradd -m alice && echo alice:open-sesame | chpasswd && /usr/sbin/sshd -p 2222');

  await signInAs({ Password: 'open-sesame', Port: 2222 });
  expect(await login()).toBe('alice 2222');
  await signInAs({ Password: 'wrong' });
  // A virtual machine takes its console's password from its seed.
  if (virtual) await expect.poll(() => login().catch(String)).toBe('alice 22');
  else await expect(login()).rejects.toThrow('The system refused the password for alice');
  await signInAs({ Password: '' });
  expect(await login()).toBe('alice 22');
  await signInAs(null);
  expect(await login()).toBe('root 22');
});
