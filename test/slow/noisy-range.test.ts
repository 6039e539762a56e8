// One range makes all the noise it can, for a bounded time. Another range and the console must go on working.
import { createSocket } from 'node:dgram';
import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { beforeAll, expect, onTestFinished, test } from 'vitest';
import { listRanges } from '../../src/contract/ranges/lifecycle/endpoints.ts';
import { deleteFullSnapshot, revertToSnapshot } from '../../src/contract/ranges/snapshots/endpoints.ts';
import { ORIGINAL } from '../../src/contract/ranges/snapshots/entities.ts';
import { deleteSystem, openTerminal } from '../../src/contract/ranges/systems/endpoints.ts';
import { createVpnConfig, listVpnConfigs } from '../../src/contract/ranges/vpn/endpoints.ts';
import { createLayout } from '../../src/host/layout.ts';
import { folderOf, unified } from '../../src/host/linux/cgroups.ts';
import { labelOf } from '../../src/host/protocol.ts';
import { asRoot } from '../support/installation.ts';
import { processesOf } from '../support/leftovers.ts';
import { useMachines } from '../support/machines.ts';
import { finished, type TestRange } from '../support/ranges.ts';
import { snapshotOf } from '../support/templates.ts';
import { terminalAt } from '../support/terminals.ts';
import { until } from '../support/waiting.ts';

const MB = 2 ** 20;
const NOISE_LIMIT_SECONDS = 100;

const machines = useMachines();
const { call } = machines;

let [noisy, calm] = [] as unknown as [TestRange, TestRange];
let [attacker, victim, client] = ['', '', ''];

beforeAll(async () => {
  if (!machines.available) return;
  const wide = [
    { name: 'Front', cidr: '10.10.128.0/18' },
    { name: 'Back', cidr: '10.10.0.0/17' },
  ];
  [noisy, calm] = [await machines.blankRange({ Subnets: wide }), await machines.blankRange()];
  [attacker, victim, client] = await Promise.all([
    noisy.add({ Name: 'attacker', ImageId: 'attacker' }),
    noisy.add({ Name: 'victim', SubnetId: noisy.back, DiskSize: 1 }),
    calm.add({ Name: 'client' }),
    calm.add({ Name: 'server', SubnetId: calm.back }),
  ]);
});

const placeOf = ({ VpcId }: TestRange) => createLayout(labelOf(machines.data), '').range(VpcId);
const numberIn = (path: string) => Number(readFileSync(path, 'utf8'));
const inRouter = (range: TestRange, ...command: string[]) =>
  asRoot('nsenter', `--net=${placeOf(range).namespace}`, ...command);
const python = (program: string) => `python3 - <<'PYTHON'\n${program}\nPYTHON\n`;

/** Runs a script again and again until the test ends. Gives a check that it is still at it. */
async function makeNoise(system: string, script: string, range = noisy) {
  const file = `/run/noise-${Math.random().toString(36).slice(2)}`;
  const loop = `timeout -s KILL ${NOISE_LIMIT_SECONDS} sh -c 'while :; do sh ${file}; done'`;
  const group = await range.output(
    system,
    `cat >${file} <<'NOISE'\n${script}\nNOISE\nsetsid ${loop} >/dev/null 2>&1 </dev/null & echo $!`,
  );
  onTestFinished(async () => {
    await range.exec(system, `kill -KILL -- -${group}`);
  });
  return () => range.output(system, `kill -0 ${group}`);
}

/** The console's page, its range list and a terminal, and in the calm range a snapshot, a revert, DHCP, ARP, DNS and routing. */
async function expectOthersWork(...noises: (() => Promise<unknown>)[]) {
  const { VpcId } = calm;
  expect((await fetch(machines.url)).status).toBe(200);
  expect((await call(listRanges, {})).labs.find((range) => range.VpcId === VpcId)?.State).toBe('Running');

  const kept = await calm.output(
    client,
    'head -c 1M /dev/urandom >/srv/kept; sync /srv/kept; cksum /srv/kept',
  );
  const SnapId = await snapshotOf(call, VpcId);
  await finished(call, call(revertToSnapshot, { VpcId, SnapId }));
  await call(deleteFullSnapshot, { VpcId, SnapId });

  const terminal = await terminalAt(machines.url, machines.token, openTerminal, {
    VpcId,
    InstanceId: client,
  });
  terminal.type('cksum /srv/kept; nc -w 20 server 22 </dev/null | head -n 1\n');
  await expect.poll(() => terminal.screen).toContain('SSH-2.0');
  expect(terminal.screen).toContain(kept);
  terminal.socket.close();
  for (const stillGoing of noises) await stillGoing();
}

/** Of the one table of neighbours that every network on the machine shares. */
function neighbours() {
  const [names, ...processors] = readFileSync('/proc/net/stat/arp_cache', 'utf8')
    .trim()
    .split('\n')
    .map((line) => line.trim().split(/ +/));
  const column = (name: string) => processors.map((row) => Number.parseInt(row[names!.indexOf(name)]!, 16));
  return {
    entries: column('entries')[0]!,
    overflows: column('table_fulls').reduce((sum, each) => sum + each),
  };
}

test('a full-speed scan of every port', async () => {
  const scan =
    'nmap -n -Pn -sS -p- -T5 --min-rate 100000 -oG /run/found.draft victim && mv /run/found.draft /run/found';
  await expectOthersWork(await makeNoise(attacker, scan));
  await expect
    .poll(async () => (await noisy.exec(attacker, 'cat /run/found')).Stdout)
    .toContain('22/open/tcp');
});

test("a sweep of 32,768 addresses does not fill the machine's table of neighbours", async () => {
  const before = neighbours();
  const sweep = python(`
import socket
for third in range(128):
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as out:
        for fourth in range(1, 255):
            try: out.sendto(b"?", socket.MSG_DONTWAIT, (f"10.10.{third}.{fourth}", 9))
            except OSError: pass`);
  const noise = await makeNoise(attacker, `${sweep}sleep 0.5`);
  await until('the sweep has left its entries', () => neighbours().entries > before.entries + 20_000);
  await expectOthersWork(noise);
  expect(neighbours().overflows).toBe(before.overflows);
  expect(
    await inRouter(noisy, 'ip', 'ntable', 'show', 'dev', 'net-0a0a0000-17', 'name', 'arp_cache'),
  ).toContain('queue 4 ');
});

test('a full table of connections is that of its own router', async () => {
  const most = numberIn('/proc/sys/net/netfilter/nf_conntrack_max');
  const tracked = async (range: TestRange) =>
    Number(await inRouter(range, 'cat', '/proc/sys/net/netfilter/nf_conntrack_count'));
  const flood = python(`
import socket
target = socket.gethostbyname("victim")
for _ in range(${Math.ceil(most / 60_000)}):
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as out:
        for port in range(1, 65536): out.sendto(b"?", (target, port))`);
  const noise = await makeNoise(attacker, flood);
  await until('the table is full', async () => (await tracked(noisy)) > 0.99 * most);
  await expectOthersWork();
  expect(await tracked(noisy)).toBeGreaterThan(0.9 * most);
  expect(await tracked(noisy)).toBeLessThan(1.01 * most);
  expect(await tracked(calm)).toBeLessThan(1000);
  // Its own range is another matter: a connection to it may need a few tries.
  await until('the flood is seen to go on', () =>
    noise().then(
      () => true,
      () => false,
    ),
  );
});

test.for([
  ['through the cache', 'dd if=/dev/zero of=/srv/heavy bs=1M count=600 conv=notrunc; sync -f /srv/heavy'],
  ['past the cache', 'dd if=/dev/zero of=/srv/heavy bs=1M count=600 oflag=direct'],
])('heavy writes %s stay at 100 MB a second', async ([, script]) => {
  const device = (
    await asRoot('findmnt', '-no', 'MAJ:MIN', join(placeOf(noisy).system(attacker).run, 'disk'))
  ).trim();
  const sample = () => ({
    bytes: 512 * Number(readFileSync(`/sys/dev/block/${device}/stat`, 'utf8').trim().split(/ +/)[6]),
    at: performance.now(),
  });
  // Writes count when they complete, which can be in a burst, so the count begins on a quiet disk.
  await noisy.output(attacker, 'rm -f /srv/heavy; sync -f /srv');
  const start = sample();
  const noise = await makeNoise(attacker, script!);
  await until('500 MB are written', () => sample().bytes > start.bytes + 500 * MB);
  const end = sample();
  // A busy machine only makes it slower.
  expect((end.bytes - start.bytes) / MB / ((end.at - start.at) / 1000)).toBeLessThan(130);
  await expectOthersWork(noise);
  expect(numberIn(`/sys/class/bdi/${device}/max_ratio`)).toBe(5);
});

test("a stopped system's loop device is left without limits", async () => {
  const system = await calm.add({ Name: 'brief' });
  const device = (
    await asRoot('findmnt', '-no', 'MAJ:MIN', join(placeOf(calm).system(system).run, 'disk'))
  ).trim();
  // Held open, the device cannot be given to another system meanwhile.
  const holder = `exec 3</dev/loop${device.split(':')[1]}; sleep 60 >/dev/null 2>&1 & echo $!`;
  const pid = (await asRoot('sh', '-c', holder)).trim();
  onTestFinished(async () => {
    await asRoot('kill', pid);
  });
  const limits = () => ({
    share: numberIn(`/sys/class/bdi/${device}/max_ratio`),
    throttled:
      !unified &&
      readFileSync(join(folderOf('blkio', ''), 'blkio.throttle.write_bps_device'), 'utf8')
        .split('\n')
        .some((line) => line.startsWith(`${device} `)),
  });
  expect(limits()).toEqual({ share: 5, throttled: !unified });
  await finished(call, call(deleteSystem, { VpcId: calm.VpcId, InstanceId: system }));
  expect(limits()).toEqual({ share: 100, throttled: false });
});

test("floods of a system's logs, of DNS and of the VPN's port fill only that system's disk", async () => {
  const { VpcId: vpcId } = noisy;
  await call(createVpnConfig, { vpcId, custName: 'Laptop', certType: 'UNIX', certAccess: 'admin' });
  await expect.poll(() => processesOf(vpcId, 'vpn')).not.toEqual([]);
  const { Server } = await call(listVpnConfigs, { vpcId });
  const helpers = async () => [await processesOf(vpcId, 'dnsmasq'), await processesOf(vpcId, 'vpn')];
  const keptByHost = async () => Number.parseInt(await asRoot('du', '-sxB1', placeOf(noisy).run), 10);
  const before = { helpers: await helpers(), bytes: await keptByHost() };

  await noisy.output(victim, 'fallocate -l 800M /srv/most');
  const queries = python(`
import os, socket
with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as out:
    for _ in range(20000):
        out.sendto(b"\\0\\1\\1\\0\\0\\1" + bytes(6) + b"\\x10" + os.urandom(8).hex().encode() + b"\\0\\0\\1\\0\\1", ("10.10.128.1", 53))
        out.sendto(os.urandom(300), ("10.10.128.1", 67))`);
  const noises = [
    await makeNoise(attacker, `seq 20000 | logger\n${queries}`),
    await makeNoise(victim, 'yes flood >>/var/log/flood.log; sleep 1'),
  ];
  const socket = createSocket('udp4');
  const send = promisify<string, number, string>(socket.send.bind(socket));
  for (let n = 0; n < 20_000; n += 1) await send(`not a handshake ${n}`, Server!.Port, '127.0.0.1');
  socket.close();
  await expect.poll(() => noisy.output(victim, 'df --output=pcent / | tail -n 1')).toMatch(/^(99|100)%/);

  await expectOthersWork(...noises);
  expect(await keptByHost()).toBeLessThan(before.bytes + MB / 10);
  expect(await helpers()).toEqual(before.helpers);
  for (const helper of ['dnsmasq', 'vpn']) {
    const folder = folderOf('memory', `${placeOf(noisy).group}/${helper}`);
    expect(numberIn(join(folder, unified ? 'memory.max' : 'memory.limit_in_bytes'))).toBe(512 * MB);
  }
  await finished(call, call(revertToSnapshot, { VpcId: vpcId, InstanceId: victim, SnapId: ORIGINAL }));
});

test('a range with more busy systems gets no more of a processor than a range with one', async () => {
  const busy = [attacker, victim, await noisy.add({ Name: 'third' })];
  const spin = 'exec taskset -c 0 sh -c "while :; do :; done"';
  for (const system of busy) await makeNoise(system, spin);
  await makeNoise(client, spin, calm);

  function microseconds(range: TestRange, system: string) {
    const folder = folderOf('cpuacct', placeOf(range).system(system).group);
    if (!unified) return numberIn(join(folder, 'cpuacct.usage')) / 1000;
    return Number(/^usage_usec (\d+)/.exec(readFileSync(join(folder, 'cpu.stat'), 'utf8'))![1]);
  }
  const used = () => ({
    three: busy.reduce((sum, system) => sum + microseconds(noisy, system), 0),
    one: microseconds(calm, client),
  });
  const before = used();
  await until('the three have had two seconds', () => used().three > before.three + 2e6);
  const after = used();
  expect((after.three - before.three) / (after.one - before.one)).toBeLessThan(1.6);
});

test("a range's systems share one limit on tasks, and another range still starts its own", async () => {
  const { group } = placeOf(noisy);
  const fileOf = (name: string, of = group) => join(folderOf('pids', of), name);
  const limit = numberIn(fileOf('pids.max'));
  expect(limit).toBe(Math.floor(numberIn(fileOf('pids.max', dirname(group))) / 4));

  // On a large machine it would take hundreds of systems to get there, so it is lowered.
  const setLimit = (tasks: number) => asRoot('sh', '-c', `echo ${tasks} >${fileOf('pids.max')}`);
  const lowered = numberIn(fileOf('pids.current')) + 600;
  const hoard = python(`
import threading, time
threading.stack_size(65536)
time.sleep(2)
for _ in range(500):
    try: threading.Thread(target=time.sleep, args=(${NOISE_LIMIT_SECONDS},)).start()
    except RuntimeError: pass`);
  await setLimit(lowered);
  await Promise.all([attacker, victim].map((system) => makeNoise(system, hoard)));
  onTestFinished(async () => {
    await setLimit(limit);
  });
  await until('the range is at its limit', () => numberIn(fileOf('pids.current')) >= lowered - 10);
  await expectOthersWork();
  expect(numberIn(fileOf('pids.current'))).toBeLessThanOrEqual(lowered);
});
