// What stays connected to a system: commands, terminals, tunnels and transfers.
import { once } from 'node:events';
import { beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { openTunnel } from '../../src/contract/connect/tunnels.ts';
import { uploadUrl } from '../../src/contract/endpoint.ts';
import { setPower } from '../../src/contract/ranges/lifecycle/endpoints.ts';
import { execCommand, openTerminal } from '../../src/contract/ranges/systems/endpoints.ts';
import { uploadSystemFile } from '../../src/contract/ranges/systems/files.ts';
import { saveCredentials } from '../../src/contract/ranges/systems/settings.ts';
import { useMachines } from '../support/machines.ts';
import { finished, type TestRange } from '../support/ranges.ts';
import { terminalAt } from '../support/terminals.ts';

const machines = useMachines();
const { call } = machines;

const [ADDRESS, GATEWAY] = ['10.10.0.50', '10.10.0.1'];

let range: TestRange;
let at: { VpcId: string; InstanceId: string };
let neighbour: string;

beforeAll(async () => {
  if (!machines.available) return;
  range = await machines.blankRange();
  const InstanceId = await range.add({ Name: 'own', IpAddress: ADDRESS, ImageId: machines.ImageId });
  at = { VpcId: range.VpcId, InstanceId };
  neighbour = await range.add({ Name: 'neighbour' });
});

const inside = (command: string) => range.output(at.InstanceId, command);
const authorised = () => ({ authorization: `Bearer ${machines.token}` });

test('a command that runs out of time is killed, with what it started', async () => {
  const reply = await call(execCommand, { ...at, Command: 'sleep 7001 | cat', Timeout: 1 });
  expect(reply.TimedOut).toBe(true);
  await expect.poll(() => inside('pgrep -fc "^sleep 7001" || true'), { timeout: 15_000 }).toBe('0');
});

test('what a finished command left in the background goes on', async () => {
  await inside('sleep 7004 >/dev/null 2>&1 &');
  await call(execCommand, { ...at, Command: 'sleep 7005', Timeout: 1 });
  await expect.poll(() => inside('pgrep -fa "^sleep 700[45]" | cut -d " " -f 3')).toBe('7004');
});

test('a command ends when its caller leaves', async () => {
  const running = () => inside('pgrep -fc "^sleep 7002" || true');
  const leaving = new AbortController();
  const asked = call(execCommand, { ...at, Command: 'sleep 7002 | cat' }, { signal: leaving.signal });
  await expect.poll(running).toBe('1');
  leaving.abort();
  await expect(asked).rejects.toThrow('abort');
  await expect.poll(running, { timeout: 15_000 }).toBe('0');
});

describe('replacing a file', () => {
  async function upload(FileName: string, body: string, Replace = true) {
    const url = machines.url + uploadUrl(uploadSystemFile, { ...at, Folder: '/srv/up', FileName, Replace });
    const reply = (await (await fetch(url, { method: 'POST', headers: authorised(), body })).json()) as any;
    return reply.code ?? reply.result;
  }
  const describeFiles = (names: string) =>
    inside(`cd /srv/up; for f in ${names}; do echo "$(stat -c '%F %u:%g %a' $f) $(cat $f)"; done`);

  beforeAll(async () => {
    if (!machines.available) return;
    await inside(`mkdir -p /srv/up/deep; cd /srv/up; chmod 777 .
      for f in tool deep/real first shared; do echo the former text >$f; chown 33:44 $f; done
      chmod 4775 tool; chmod 640 deep/real; chmod 666 shared; ln first second
      ln -s real deep/hop; ln -s deep/hop link; ln -s /srv/up/deep/new dangling; ln -s circle circle`);
  });

  test('keeps its owner and mode', async () => {
    expect(await upload('tool', 'new')).toBe('success');
    expect(await describeFiles('tool')).toBe('regular file 33:44 4775 new');
  });

  test('keeps the file itself, and with it its attributes, unless it is a running program', async () => {
    await inside(`cd /srv/up; echo old >marked; cp /bin/sleep running; (./running 100 >/dev/null 2>&1 &)
      python3 -c 'import os; os.setxattr("marked", "user.mark", b"kept")'`);
    for (const name of ['marked', 'running']) expect(await upload(name, 'new')).toBe('success');
    const mark = `python3 -c 'import os; print(os.getxattr("/srv/up/marked", "user.mark").decode())'`;
    expect(await inside(mark)).toBe('kept');
    expect(await describeFiles('marked running')).toBe('regular file 0:0 644 new\nregular file 0:0 755 new');
  });

  test('writes through symbolic and hard links', async () => {
    expect(await upload('dangling', 'made', false)).toBe('conflict');
    expect(await upload('circle', 'lost')).toBe('wrong_state');
    for (const name of ['link', 'dangling', 'first'])
      expect(await upload(name, `by ${name}`)).toBe('success');
    expect((await describeFiles('link deep/real dangling deep/new second')).split('\n')).toEqual([
      'symbolic link 0:0 777 by link',
      'regular file 33:44 640 by link',
      'symbolic link 0:0 777 by dangling',
      'regular file 0:0 644 by dangling',
      'regular file 33:44 644 by first',
    ]);
  });

  test("takes no file of someone else's for the console's user", async () => {
    await inside('useradd -m ada && echo ada:Her-word-1 | chpasswd');
    await call(saveCredentials, {
      ...at,
      Console: { Protocol: 'SSH', Username: 'ada', Password: 'Her-word-1' },
    });
    const outcomes = [await upload('shared', 'hers'), await upload('tool', 'hers')];
    await call(saveCredentials, { ...at, Console: null });
    expect(outcomes).toEqual(['success', 'system_refused']);
    expect(await describeFiles('shared tool')).toBe(
      'regular file 33:44 666 hers\nregular file 33:44 4775 new',
    );
    expect(await inside('find /srv/up -name ".upload-*"')).toBe('');
  });
});

describe.runIf(machines.has('addresses that can be taken'))('a plain connection of ours', () => {
  const greet = (name: string) =>
    `(busybox nc -ll -p 5901 -e echo ${name} >/dev/null 2>&1 </dev/null &); until ss -ltn | grep -q :5901; do sleep 0.05; done`;

  async function whoAnswers() {
    const tunnel = await terminalAt(machines.url, machines.token, openTunnel, { ...at, Port: 5901 });
    tunnel.socket.close();
    return tunnel.screen.trim() || tunnel.messages[0];
  }

  beforeAll(async () => {
    if (machines.available)
      await Promise.all([inside(greet('own')), range.output(neighbour, greet('neighbour'))]);
  });

  /** Runs it in the neighbour, and undoes it when the test ends. */
  async function meddle(command: string, undo: string) {
    onTestFinished(() => range.output(neighbour, undo).then(() => {}));
    await range.output(neighbour, command);
  }
  const claim = (address: string, device: string) =>
    `ip address add ${address}/32 dev ${device}; busybox arping -U -c 2 -I ${device} ${address}; true`;

  test('reaches its system while a neighbour has the address, which still fools other systems', async () => {
    const client = await range.add({ Name: 'client', SubnetId: range.back });
    const asked = () => range.output(client, `busybox nc ${ADDRESS} 5901`);
    expect(await asked()).toBe('own');
    await meddle(claim(ADDRESS, 'eth0'), `ip address delete ${ADDRESS}/32 dev eth0`);
    expect(await asked()).toBe('neighbour');
    expect(await whoAnswers()).toBe('own');
  });

  test('is answered past a neighbour that poses as the gateway', async () => {
    const mac = await range.output(neighbour, 'cat /sys/class/net/eth0/address');
    await inside(`ip neighbour replace ${GATEWAY} lladdr ${mac} nud permanent dev eth0`);
    onTestFinished(() => inside(`ip neighbour delete ${GATEWAY} dev eth0`).then(() => {}));
    // The neighbour forwards nothing, so an answer that went its way would be lost.
    await range.output(neighbour, 'sysctl -qw net.ipv4.ip_forward=0');
    expect(await whoAnswers()).toBe('own');
  });

  test("cannot be spoken into with the Admin Box's address", async () => {
    const { IpAddress: adminBox } = (await range.read()).Systems.find(({ AdminBox }) => AdminBox)!;
    const pings = () => inside(`awk '/^Icmp:/ { if (n++) print $2 }' /proc/net/snmp`).then(Number);
    const ping = (source: string) =>
      `ip address add ${source}/32 dev lo; ip neighbour replace ${ADDRESS} lladdr 02:74:0a:0a:00:32 dev eth0
      busybox ping -c 1 -W 1 -I ${source} ${ADDRESS}; ip address delete ${source}/32 dev lo`;
    const before = await pings();
    // The neighbour cannot be reached while it has that address.
    const both = `sleep 0.3; ${ping(adminBox!)}; ${ping('10.10.0.99')}; touch /tmp/pinged`;
    await range.output(neighbour, `(${both}) >/dev/null 2>&1 &`);
    await expect.poll(() => range.output(neighbour, 'ls /tmp')).toContain('pinged');
    expect((await pings()) - before).toBe(1);
  });

  test('finds a system that changed its MAC while nobody was connected', async () => {
    const watcher = await range.add({ Name: 'watcher' });
    await inside('(sleep 0.5; ip link set eth0 address 02:00:00:00:00:06) >/dev/null 2>&1 &');
    await expect
      .poll(() => range.output(watcher, `busybox arping -c 1 -I eth0 ${ADDRESS}`))
      .toContain('02:00:00:00:00:06');
    expect(await whoAnswers()).toBe('own');
  });

  test('follows a system that changes its own MAC, and not a neighbour that takes it too', async () => {
    const change = 'ip link set eth0 address 02:00:00:00:00:07';
    const terminal = await terminalAt(machines.url, machines.token, openTerminal, at);
    onTestFinished(() => terminal.socket.close());
    terminal.type(`${change}; echo "changed $?"\n`);
    await expect.poll(() => terminal.screen).toContain('changed 0');
    terminal.type('echo "heard $((6 * 7))"\n');
    await expect.poll(() => terminal.screen).toContain('heard 42');

    await range.output(neighbour, change);
    await meddle(claim(ADDRESS, 'eth0'), `ip address delete ${ADDRESS}/32 dev eth0`);
    expect(await whoAnswers()).toBe('own');
  });
});

test('a terminal and a command end, and say why, when the Admin Box stops', async () => {
  const terminal = await terminalAt(machines.url, machines.token, openTerminal, at);
  const closed = once(terminal.socket, 'close');
  const command = range.exec(at.InstanceId, 'touch /tmp/begun; sleep 7003').catch((error) => error);
  await expect.poll(() => inside('ls /tmp')).toContain('begun');

  const adminBox = (await range.read()).Systems.find(({ AdminBox }) => AdminBox)!;
  await finished(call, call(setPower, { VpcId: at.VpcId, Power: 'off', InstanceIds: [adminBox.InstanceId] }));
  await closed;
  const why = { code: 'wrong_state', message: expect.stringContaining('The Admin Box is off') };
  expect(terminal.messages.at(-1)).toMatchObject(why);
  expect(await command).toMatchObject(why);
});
