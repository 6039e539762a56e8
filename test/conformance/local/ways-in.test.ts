// The VPN and the tunnels, with the real OpenVPN and OpenSSH clients. The installation is its own, to be restarted.
import { spawn } from 'node:child_process';
import { createHash, randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { request } from 'node:http';
import { connect } from 'node:net';
import { buffer, text } from 'node:stream/consumers';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { ownCommand } from '../../../src/cli/root.ts';
import { type Client, createClient } from '../../../src/contract/client.ts';
import { toRequest, uploadUrl } from '../../../src/contract/endpoint.ts';
import { signIn } from '../../../src/contract/people/auth/endpoints.ts';
import { chooseFirstPassword } from '../../../src/contract/people/auth/sign-in.ts';
import { inviteUsers } from '../../../src/contract/people/users/endpoints.ts';
import { addPermissions, removePermission } from '../../../src/contract/people/users/permissions.ts';
import { deleteRange, getSshKey, setPower } from '../../../src/contract/ranges/lifecycle/endpoints.ts';
import { saveDhcp } from '../../../src/contract/ranges/network/endpoints.ts';
import { downloadSystemFile, uploadSystemFile } from '../../../src/contract/ranges/systems/files.ts';
import * as vpn from '../../../src/contract/ranges/vpn/endpoints.ts';
import { asRoot, hostingMissing, type Installation, startInstallation } from '../../support/installation.ts';
import { leftoversOf, processesOf } from '../../support/leftovers.ts';
import { blankRange, finished, type TestRange } from '../../support/ranges.ts';
import { requires } from '../../support/requirements.ts';
import { LOOPBACK_FROM_CLIENT, startLaptop } from '../../support/vpn-client.ts';

const available = requires(hostingMissing());
const [FRONT, BACK] = ['10.10.0.10', '10.10.1.10'];

let site: Installation;
let range: TestRange;
let [vpcId, front, back, key] = ['', '', '', ''];
let student: { userId: string; token: string; call: Client };

const admitStudent = () =>
  site.call(addPermissions, { vpcId, userIds: [student.userId], permission: 'limited' });
const expelStudent = () => site.call(removePermission, { vpcId, userId: student.userId });

beforeAll(async () => {
  if (!available) return;
  site = await startInstallation({ TILTYARD_VPN_ADDRESS: LOOPBACK_FROM_CLIENT });
  await site.hostReady();
  range = await blankRange(site.call, { Name: 'Harbour Office' });
  vpcId = range.VpcId;
  [front, back] = await Promise.all([
    range.add({ Name: 'front', IpAddress: FRONT, Attacker: true }),
    range.add({ Name: 'back', IpAddress: BACK, SubnetId: range.back }),
  ]);
  key = (await site.call(getSshKey, { VpcId: vpcId, Type: 'pem' })).Key;

  const email = 'student@example.test';
  const [invite] = (await site.call(inviteUsers, { emails: email })).invites;
  const first = await createClient({ baseUrl: site.url })(signIn, {
    email,
    password: invite!.temporaryPassword!,
  });
  const { token } = await createClient({ baseUrl: site.url, token: first.token })(chooseFirstPassword, {
    password: 'Another-one-2',
  });
  student = { userId: invite!.userId, token, call: createClient({ baseUrl: site.url, token }) };
});
afterAll(() => site?.remove());

/** Runs a program with what the client commands read. */
function launch(token: string, [program, ...args]: string[], input?: Buffer) {
  const child = spawn(program!, args, {
    env: { ...process.env, TILTYARD_URL: site.url, TILTYARD_TOKEN: token },
  });
  onTestFinished(() => void child.kill());
  child.stdin.on('error', () => {});
  if (input) child.stdin.end(input);
  return child;
}

async function outcomeOf(child: ReturnType<typeof launch>) {
  const [stdout, stderr, [code]] = await Promise.all([
    buffer(child.stdout),
    text(child.stderr),
    once(child, 'exit'),
  ]);
  return { code, stderr, stdout, text: stdout.toString().trim() };
}

const tiltyard = (token: string, args: string[], input = Buffer.of()) =>
  outcomeOf(launch(token, ownCommand(...args), input));

const sha256 = (bytes: Buffer) => createHash('sha256').update(bytes).digest('hex');
const UNCHECKED = [
  '-o',
  'StrictHostKeyChecking=no',
  '-o',
  'UserKnownHostsFile=/dev/null',
  '-o',
  'LogLevel=ERROR',
];

test('OpenSSH signs in, copies files and forwards ports through the server, with no key', async () => {
  await admitStudent();
  const bytes = randomBytes(6 * 1024 * 1024);
  // Each output is larger than a channel's window.
  const echo = 'cat >/tmp/sent; cat /tmp/sent & head -c 5000000 /dev/zero | tr "\\0" e >&2; wait; exit 7';
  const echoed = await tiltyard(student.token, ['ssh', 'harbour office', 'FRONT', echo], bytes);
  expect([echoed.code, sha256(echoed.stdout), echoed.stderr.length]).toEqual([7, sha256(bytes), 5_000_000]);

  const proxy = ['-o', `ProxyCommand=${ownCommand('ssh', '--stdio', vpcId, '%h').join(' ')}`, ...UNCHECKED];
  const copied = launch(
    student.token,
    ['sftp', ...proxy, '-b', '-', 'front'],
    Buffer.from('rename /tmp/sent /tmp/moved'),
  );
  expect(await outcomeOf(copied)).toMatchObject({ code: 0, stderr: '' });
  const reverse = `tty; ls /tmp/moved; curl -sS -m 20 127.0.0.1:9000/healthz`;
  const shell = launch(student.token, [
    'ssh',
    ...proxy,
    '-tt',
    '-R',
    `9000:${new URL(site.url).host}`,
    'front',
    reverse,
  ]);
  expect((await outcomeOf(shell)).text).toMatch(/^\/dev\/pts\/\d+\s+\/tmp\/moved\s+\{"result":"success"\}$/);

  // Neither nonsense nor a caller who vanishes in a flood upsets the server, which the rest goes on to use.
  const nonsense = Buffer.concat([Buffer.from('SSH-2.0-x\r\n'), Buffer.alloc(4096, 0xff)]);
  await tiltyard(student.token, ['ssh', '--stdio', vpcId, 'front'], nonsense);
  const flood = launch(student.token, ['ssh', ...proxy, '-C', 'front', 'yes']);
  await once(flood.stdout, 'data');
  flood.kill('SIGKILL');
  await expect.poll(async () => (await range.exec(front, 'pgrep -x yes')).ExitCode).toBe(1);

  const hidden = await tiltyard(student.token, ['ssh', vpcId, back, 'true']);
  expect(hidden).toMatchObject({ code: 4, stderr: `There is no system called ${back} that you may open.\n` });

  const onward = launch(student.token, ['ssh', ...proxy, '-W', `${BACK}:22`, 'front']);
  expect(String(await once(onward.stdout, 'data'))).toContain('SSH-2.0-OpenSSH');
  await expelStudent();
  expect((await outcomeOf(onward)).stderr).toContain('could not find vpc');
});

test('transfers that are under way are cut off when access is lost, and leave no file', async () => {
  await admitStudent();
  await range.output(front, 'mkdir /tmp/drop && truncate -s 4G /tmp/large');
  const headers = { authorization: `Bearer ${student.token}` };
  const file = { VpcId: vpcId, InstanceId: front, Folder: '/tmp', FileName: 'large' };
  const download = await fetch(site.url + toRequest(downloadSystemFile, file).url, { headers });
  expect(download.status).toBe(200);
  const address = site.url + uploadUrl(uploadSystemFile, { ...file, Folder: '/tmp/drop' });
  const upload = request(address, { method: 'POST', headers });
  const broken = once(upload, 'error');
  upload.write('The first part');
  await expect.poll(() => range.output(front, 'ls -A /tmp/drop')).toMatch(/^\.upload-/);

  await expelStudent();
  await broken;
  await expect(download.body!.pipeTo(new WritableStream())).rejects.toThrow('terminated');
  await expect.poll(() => range.output(front, 'ls -A /tmp/drop')).toBe('');
  await range.output(front, 'rm /tmp/large');
});

test('a forwarded port carries bytes both ways, lets one side finish first, and says when it is closed', async () => {
  const digest = `import socket, hashlib
peer = socket.create_server(("", 7000)).accept()[0]
peer.sendall(hashlib.file_digest(peer.makefile("rb"), "sha256").hexdigest().encode())`;
  await range.output(
    back,
    `python3 -c '${digest}' >&- 2>&- & until ss -Hltn sport 7000 | grep -q .; do sleep 0.05; done`,
  );
  const forward = launch(site.token, ownCommand('forward', vpcId, 'back', '0:7000'));
  const [, port] = /^127\.0\.0\.1:(\d+) leads to back:7000/.exec(String(await once(forward.stdout, 'data')))!;
  const open = () => connect({ host: '127.0.0.1', port: Number(port), allowHalfOpen: true });

  const bytes = randomBytes(6 * 1024 * 1024);
  expect(await text(open().end(bytes))).toBe(sha256(bytes));
  await expect(text(open())).rejects.toThrow('ECONNRESET');
  expect(String(await once(forward.stderr, 'data'))).toContain(`Nothing listens on port 7000 of ${BACK}`);
});

async function configOf(call: Client, certAccess: 'admin' | 'user', certType: 'UNIX' | 'WINDOWS' = 'UNIX') {
  const { UUID } = await call(vpn.createVpnConfig, { vpcId, custName: certAccess, certAccess, certType });
  return { UUID, file: (await call(vpn.downloadVpnConfig, { vpcId, UUID })).config };
}

const connectedNames = async () =>
  (await site.call(vpn.listVpnConfigs, { vpcId })).VPNConfigs.filter(({ Connection }) => Connection).map(
    ({ CustName }) => CustName,
  );

async function openVpnProcess() {
  const statuses = await Promise.all(
    (await processesOf(vpcId, 'vpn')).map((pid) => asRoot('cat', `/proc/${pid}/status`)),
  );
  const status = statuses.find((each) => /^Name:\topenvpn$/m.test(each));
  return status && { status, pid: /^Pid:\t(\d+)/m.exec(status)![1]! };
}

test('OpenVPN clients reach what their configs allow, for as long as they are allowed', async () => {
  await admitStudent();
  const VpnParams = { Admin: { Domains: 'harbour.test', DnsServers: '10.10.0.1' } };
  await finished(site.call, site.call(saveDhcp, { VpcId: vpcId, VpnParams }));
  expect(await processesOf(vpcId, 'vpn')).toEqual([]);
  const [adminConfig, attackerConfig] = [
    await configOf(site.call, 'admin', 'WINDOWS'),
    await configOf(student.call, 'user'),
  ];
  const [admin, attacker] = await Promise.all([startLaptop(), startLaptop()]);
  const [adminLink, attackerLink] = await Promise.all([
    admin.connect(adminConfig.file),
    attacker.connect(attackerConfig.file),
  ]);
  expect(await connectedNames()).toEqual(['admin', 'user']);

  // Only the range's route and the DNS settings of their kind are pushed.
  expect((await admin.run('ip route show dev tun0')).match(/^\S+/gm)).toEqual([
    '10.10.0.0/16',
    '172.19.254.0/24',
  ]);
  expect(adminLink.output()).toContain('dhcp-option DNS 10.10.0.1,dhcp-option DOMAIN harbour.test');
  expect(attackerLink.output()).not.toContain('dhcp-option');
  const query = Buffer.from('000101000001000000000000' + '046261636b00' + '00010001', 'hex').toString(
    'base64',
  );
  expect(
    await admin.run(`echo ${query} | base64 -d | python3 -c 'import socket, sys
s = socket.socket(type=socket.SOCK_DGRAM); s.settimeout(20); s.sendto(sys.stdin.buffer.read(), ("10.10.0.1", 53))
print(socket.inet_ntoa(s.recv(512)[-4:]))'`),
  ).toBe(BACK);

  // Each signs in, and takes a connection back.
  const ssh = (address: string) => `ssh -i key ${UNCHECKED.join(' ')} root@${address} 'echo $SSH_CLIENT'`;
  await Promise.all([admin.save('key', key), attacker.save('key', key)]);
  expect(await admin.run(ssh(BACK))).toMatch(/^172\.19\.254\.2 /);
  expect(await attacker.run(ssh(FRONT))).toMatch(/^172\.19\.253\.2 /);
  const listener = attacker.start(
    'python3',
    '-uc',
    'import socket; s = socket.create_server(("", 4444)); print("up"); print(s.accept()[0].recv(99))',
  );
  await expect.poll(listener.output).toContain('up');
  await range.output(front, 'hostname >/dev/tcp/172.19.253.2/4444');
  await expect.poll(listener.output).toContain('front');

  // The attacker gets neither to the inner subnet nor to another client, under its own address or an admin's.
  await attacker.run('ip route add 172.19.254.0/24 dev tun0; ip address add 172.19.254.9/32 dev lo');
  const tries = [
    attacker.reaches('10.10.0.1', 53),
    admin.reaches('10.10.1.1', 53),
    attacker.reaches('10.10.1.1', 53, 1),
    attacker.reaches(BACK, 22, 1),
    attacker.reaches('172.19.254.2', 22, 1),
  ];
  expect(await Promise.all(tries)).toEqual([true, true, false, false, false]);
  await range.output(
    back,
    'timeout 100 nc -u -l -k 9001 </dev/null >/tmp/heard 2>&1 & until ss -Hlun sport 9001 | grep -q .; do sleep 0.05; done',
  );
  const datagram = (from: string, word: string) =>
    `python3 -c 'import socket; s = socket.socket(type=socket.SOCK_DGRAM); s.bind(("${from}", 0)); s.sendto(b"${word}", ("${BACK}", 9001))'`;
  await attacker.run(datagram('172.19.254.9', 'forged'));
  await admin.run(datagram('172.19.254.2', 'honest'));
  await expect.poll(() => range.output(back, 'cat /tmp/heard')).not.toBe('');
  expect(await range.output(back, 'cat /tmp/heard')).toBe('honest');

  // The server has no privilege left, sees no files, and listens on loopback alone.
  const { status, pid } = (await openVpnProcess()) as { status: string; pid: string };
  for (const line of [/^Uid:(\t65534){4}$/m, /^CapPrm:\t0+$/m, /^NoNewPrivs:\t1$/m, /^NSpid:\t\d+\t1$/m])
    expect(status).toMatch(line);
  expect(await asRoot('ls', `/proc/${pid}/root/`)).toBe('clients\n');
  const { Port } = (await site.call(vpn.listVpnConfigs, { vpcId })).Server!;
  expect((await asRoot('ss', '-Hlun', 'sport', String(Port))).match(/\S+:\d+/g)).toEqual([
    `127.0.0.1:${Port}`,
  ]);

  // Clients stay through a restart of the server and its daemon, which can then still drop them.
  await site.kill();
  expect(await attacker.reaches(FRONT)).toBe(true);
  await site.start();
  await site.hostReady();
  expect(await connectedNames()).toEqual(['admin', 'user']);
  await expelStudent();
  await expect.poll(connectedNames).toEqual(['admin']);
  expect(await attacker.reaches(FRONT, 22, 1)).toBe(false);
  await attackerLink.leave();
  expect((await attacker.connect(attackerConfig.file)).output()).toContain('AUTH_FAILED');
  expect(await openVpnProcess()).toMatchObject({ pid });

  // A revoked config is cut off by the time of the reply, and cannot come back.
  const spare = await configOf(site.call, 'user');
  expect(await admin.reaches(BACK)).toBe(true);
  await site.call(vpn.revokeVpnConfig, { vpcId, UUID: adminConfig.UUID });
  expect(await admin.reaches(BACK, 22, 1)).toBe(false);
  await adminLink.leave();
  expect((await admin.connect(adminConfig.file)).output()).toContain('AUTH_FAILED');

  // It comes back when it dies, and goes with the admin box and with the range.
  await asRoot('kill', '-9', pid);
  await expect.poll(async () => ((await openVpnProcess()) || { pid }).pid).not.toBe(pid);
  await admin.connect(spare.file);
  expect(await admin.reaches(FRONT)).toBe(true);
  const InstanceIds = [(await range.read()).Systems.find(({ AdminBox }) => AdminBox)!.InstanceId];
  await finished(site.call, site.call(setPower, { VpcId: vpcId, InstanceIds, Power: 'off' }));
  expect(await processesOf(vpcId, 'vpn')).toEqual([]);
  await finished(site.call, site.call(setPower, { VpcId: vpcId, InstanceIds, Power: 'on' }));
  await expect.poll(() => admin.reaches(FRONT, 22, 1)).toBe(true);

  await finished(site.call, site.call(deleteRange, { vpcId }));
  await expect.poll(() => leftoversOf(vpcId)).toEqual([]);
  expect(await asRoot('ss', '-Hlun', 'sport', String(Port))).toBe('');
});
