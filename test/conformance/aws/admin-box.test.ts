// The admin box's own scripts, run in a local system that stands in for its instance, with real packets through it.
import { randomUUID } from 'node:crypto';
import { promisify } from 'node:util';
import { gzipSync } from 'node:zlib';
import type { ClientChannel } from 'ssh2';
import { afterAll, beforeAll, expect, inject, test } from 'vitest';
import { profileOf } from '../../../src/contract/ranges/vpn/openvpn.ts';
import { makePlaybookJob } from '../../../src/engine/playbook-job.ts';
import type { NetworkSpec } from '../../../src/engine/provider.ts';
import { runScript } from '../../../src/engine/scripts.ts';
import { connectSsh, runOverSsh } from '../../../src/engine/ssh.ts';
import { packTar } from '../../../src/os/tar.ts';
import { issue, newRangeKeys } from '../../../src/server/ranges/vpn/certificates.ts';
import { startAwsDouble } from '../../support/aws/double.ts';
import { localGuests } from '../../support/aws/local-guests.ts';
import { motoMissing } from '../../support/aws/moto.ts';
import { HOST_KEY, network, openProvider, RANGE_KEY, system, work } from '../../support/aws/specs.ts';
import { OUTSIDE } from '../../support/aws/stage.ts';
import { playOf } from '../../support/playbooks.ts';
import { requires } from '../../support/requirements.ts';

const { data, missing } = inject('machines');
const available = requires(missing ?? motoMissing());

const [RANGE, WEB, BOX] = ['lab', '10.10.0.10', '10.10.255.244'];
const target = {
  rangeId: RANGE,
  address: WEB,
  hostPublicKey: HOST_KEY.publicKey,
  privateKey: RANGE_KEY.privateKey,
};

let aws: Awaited<ReturnType<typeof startAwsDouble<ReturnType<typeof localGuests>>>>;
let opened: ReturnType<typeof openProvider>;
let provider: typeof opened.provider;
let onLaptop: (command: string, input?: string) => Promise<string>;

const shape = (changes: Partial<NetworkSpec> = {}) =>
  provider.ensureNetwork(
    RANGE,
    network({ hosts: [{ hostname: 'files', addresses: ['10.10.0.77'] }], ...changes }),
    work,
  );

const inWeb = async (source: string) =>
  (await runScript(provider, target, { type: 'ssh', source, variables: {} }, work)).output.trim();

/** Answers every connection to port 80 with the address that it came from. */
const MIRROR = `cat >/tmp/mirror.py <<'PY'
import socket
server = socket.create_server(('', 80))
while True:
    connection, (address, _) = server.accept()
    connection.sendall(address.encode())
    connection.close()
PY
setsid python3 /tmp/mirror.py </dev/null >/dev/null 2>&1 &
until nc -z 127.0.0.1 80; do sleep 0.05; done`;
const seenBy = (address: string, seconds = 2) => `nc -d -w ${seconds} ${address} 80 || echo refused`;

beforeAll(async () => {
  if (!available) return;
  aws = await startAwsDouble(localGuests(data));
  opened = openProvider(aws.access);
  ({ provider } = opened);
  await shape();
  await provider.ensureSystem(RANGE, system(), work);
  expect(await provider.awaitSystem(RANGE, 'web', work)).toBe(true);
  onLaptop = await aws.guests.laptopBeside((await aws.instances())[0]!.vpc.id);
  await Promise.all([inWeb(MIRROR), onLaptop(MIRROR)]);
});

afterAll(async () => {
  opened?.close();
  await aws?.stop();
});

test('a terminal opens through it, on a system that has taken its name and keys', async () => {
  const client = await connectSsh(provider, target);
  const shell = await promisify<object, ClientChannel>(client.shell.bind(client))({ cols: 91, rows: 27 });
  let screen = '';
  shell.on('data', (chunk: Buffer) => (screen += chunk.toString()));
  shell.write('echo "$(hostname -f) $(stty size) from ${SSH_CLIENT%% *}"\n');
  await expect.poll(() => screen).toContain(`web.lab.test 27 91 from ${BOX}`);
  client.end();
});

test('a command ends when its system hangs up in the middle, as one that reboots does', async () => {
  const command = { command: 'kill -9 $PPID', signal: work.signal, onOutput() {} };
  await expect(runOverSsh(await connectSsh(provider, target), command)).rejects.toThrow(
    'closed before the command had finished',
  );
  await expect(provider.dial(RANGE, WEB, 81)).rejects.toThrow(`Nothing listens on port 81 of ${WEB}`);
});

test("it answers the range's names, and keeps its SSH from the range", async () => {
  expect(await inWeb('getent hosts files')).toMatch(/^10\.10\.0\.77 +files\.lab\.test/);
  expect(await inWeb(`nc -z -w 1 ${BOX} 22 || echo closed`)).toBe('closed');
});

test('it is the way out, as far as the Internet switch and the blocked list allow', async () => {
  expect(await inWeb(seenBy(OUTSIDE.laptop))).toBe('refused');
  await shape({ egress: { allowed: [], blocked: [] } });
  expect(await inWeb(seenBy(OUTSIDE.laptop, 20))).toBe(BOX);
  await shape({ egress: { allowed: [], blocked: [OUTSIDE.cidr] } });
  expect(await inWeb(seenBy(OUTSIDE.laptop))).toBe('refused');
});

test("a playbook's job runs there without privilege, reaches only SSH, and ends when it is cancelled", async () => {
  await shape({ egress: { allowed: ['0.0.0.0/0'], blocked: [] } });
  const lines: string[] = [];
  const run = (script: string, signal = work.signal) => {
    const job = {
      id: 'job',
      command: ['sh', '-c', script],
      input: Buffer.from('given\n'),
      timeLimitSeconds: 60,
    };
    return provider.runPlaybook(RANGE, job, { signal, log: (line) => lines.push(line) });
  };

  const script = `head -n 1; whoami; echo | nc -w 20 ${WEB} 22 | head -n 1 | cut -c 1-7; ${seenBy(WEB)}; ${seenBy(OUTSIDE.laptop)}; exit 3`;
  expect(await run(script)).toEqual({ exitCode: 3 });
  expect(lines.splice(0)).toEqual(['given', 'playbook', 'SSH-2.0', 'refused', 'refused']);

  expect(await run('mkdir -p ~playbook/.ansible/tmp')).toEqual({ exitCode: 0 });

  // Read rather than tried: even an allow-list of everything comes after the rule that closes instance metadata.
  await run('cat /etc/tiltyard/ruleset');
  expect(lines.splice(0).join('\n')).toMatch(
    /169\.254\.0\.0\/16 reject.*\n(.* reject.*\n)* +ip daddr 0\.0\.0\.0\/0 accept/,
  );

  const cancel = new AbortController();
  const cancelled = run('echo begun; cat; touch /tmp/told', cancel.signal);
  await expect.poll(() => lines).toContain('begun');
  cancel.abort();
  await expect(cancelled).rejects.toThrow('abort');
  await expect.poll(() => run('test -e /tmp/told')).toEqual({ exitCode: 0 });
});

test('Ansible there changes a system, whose host key it checks', { timeout: 600_000 }, async () => {
  await aws.guests.installAnsibleIn((await aws.instances()).find(({ publicAddress }) => publicAddress)!.id);
  const copy = { dest: '/root/greeting', content: '{{ greeting }} from {{ inventory_hostname }}' };
  async function play(hostPublicKey: string) {
    const job = await makePlaybookJob({
      valueTypes: new Map(),
      id: 'job',
      archive: gzipSync(
        await packTar([{ path: 'site.yml', content: Buffer.from(playOf('Greet', [{ copy }])) }]),
      ),
      entry: 'site.yml',
      target: 'web',
      hosts: [{ hostname: 'web', address: WEB, hostPublicKey, windows: false }],
      privateKey: RANGE_KEY.privateKey,
      parameters: {},
      variables: { greeting: 'Hello' },
      timeLimitSeconds: 300,
    });
    let output = '';
    await provider.runPlaybook(RANGE, job, { ...work, log: (line) => (output += `${line}\n`) });
    return output;
  }

  expect(await play(RANGE_KEY.publicKey)).toContain('Host key verification failed');
  expect(await play(HOST_KEY.publicKey)).toMatch(/^web +: ok=1 +changed=1/m);
  expect(await inWeb('cat /root/greeting')).toBe('Hello from web');
});

test('a VPN client keeps its address in the range, is cut off when revoked, and waits for its keys after a boot', async () => {
  const { authority, server, tlsCrypt } = await newRangeKeys(RANGE);
  const shared = { ca: authority.cert, tlsCrypt };
  const client = {
    id: randomUUID(),
    address: '172.19.253.2',
    pool: '172.19.253.0/24',
    domains: [],
    dnsServers: [],
  };
  const port = await provider.vpn.choosePort(new Set());
  const serve = (version: string, clients: (typeof client)[]) =>
    provider.vpn.ensure(
      RANGE,
      { version, port, cidr: '10.10.0.0/16', keys: { ...shared, ...server }, clients },
      work,
    );

  await serve('one', [client]);
  expect((await provider.observe(RANGE)).vpnVersion).toBe('one');
  expect(await provider.vpn.hostOf(RANGE)).toBe(
    (await aws.instances()).find(({ publicAddress }) => publicAddress)!.publicAddress,
  );

  // The stage has no gateway to translate the public address, so the client goes to the private one.
  const profile = profileOf(
    { host: BOX, port },
    { ...shared, ...(await issue(authority, client.id, 'clientAuth')) },
    false,
  );
  await onLaptop(
    `cat >range.ovpn; ip route add ${BOX} via 198.51.100.1; openvpn --config range.ovpn --daemon --log vpn.log`,
    profile,
  );
  await expect.poll(() => onLaptop('cat vpn.log')).toContain('Initialization Sequence Completed');
  expect(await onLaptop(seenBy(WEB, 20))).toBe(client.address);
  expect(await inWeb(seenBy(client.address, 20))).toBe(WEB);
  expect(await provider.vpn.sessions(RANGE)).toMatchObject([{ clientId: client.id, from: OUTSIDE.laptop }]);

  await serve('two', []);
  expect(await provider.vpn.sessions(RANGE)).toEqual([]);
  expect(await inWeb(seenBy(client.address, 1))).toBe('refused');

  await shape({ adminBox: { address: BOX, on: false } });
  await shape();
  expect((await provider.observe(RANGE)).vpnVersion).toBeUndefined();
  expect(await inWeb('getent hosts files')).toContain('10.10.0.77');
  await serve('three', [client]);
  await provider.vpn.ensure(RANGE, null, work);
  expect((await provider.observe(RANGE)).vpnVersion).toBeUndefined();
}, 600_000);
