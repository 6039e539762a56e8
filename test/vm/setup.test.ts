// One guest goes from a trial to production, and then through what a rented server goes through. The order matters.
import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import type { Client } from '../../src/contract/client.ts';
import { connectToApp, saveApp } from '../../src/contract/ranges/apps/endpoints.ts';
import { setPower } from '../../src/contract/ranges/lifecycle/endpoints.ts';
import { packagePath } from '../../src/os/package-root.ts';
import { run } from '../../src/os/run.ts';
import { blankRange, finished, openRange, type TestRange } from '../support/ranges.ts';
import { requires } from '../support/requirements.ts';
import {
  bootGuest,
  type Guest,
  GUEST_ADDRESS,
  GUEST_NAME,
  guestMissing,
  SLOW_MS,
  TRIAL_URL,
} from './guest.ts';

vi.setConfig({ testTimeout: 2 * SLOW_MS });

/** Node's flags are the trial's, for the same reason. */
const FROM_CHECKOUT = 'TILTYARD_EGRESS=off .local/bin/node --liftoff-only --no-opt tiltyard/bin/tiltyard.js';
const CONSOLE = `https://${GUEST_NAME}`;
const SERVICES = 'tiltyard tiltyard-host caddy';

let guest: Guest;
let call: Client;
let range: TestRange;
let [on, off] = ['', ''];

if (requires(guestMissing())) {
  beforeAll(async () => {
    guest = await bootGuest();
    call = guest.api(TRIAL_URL);
    range = await blankRange(call);
    on = (await finished(call, range.beginAdding({ Name: 'on' }), SLOW_MS)).InstanceId;
    off = (await finished(call, range.beginAdding({ Name: 'off' }), SLOW_MS)).InstanceId;
    await finished(call, call(setPower, { VpcId: range.VpcId, Power: 'off', InstanceIds: [off] }), SLOW_MS);
    await range.output(on, 'echo trial >/root/notes');
  });
  afterAll(() => guest?.remove());
}

/** Only asks, so that nothing but the product starts the system. */
async function expectBackWith(notes: string) {
  const read = () => range.output(on, 'cat /root/notes');
  await expect.poll(read, { timeout: SLOW_MS, interval: 3000 }).toBe(notes);
  expect(await range.system(off)).toMatchObject({ State: 'stopped' });
}

test('a dry run lists the steps and what is in their way, and changes nothing', async () => {
  const look = () =>
    guest.shell('sudo ls -lA /etc /etc/systemd/system /usr/local/lib /var/lib | grep -v ^total');
  const before = await look();
  const said = await guest.shell(
    `${FROM_CHECKOUT} setup --domain ${GUEST_NAME} --local-ca --dry-run 2>&1 || echo "exit $?"`,
  );
  expect(said).toContain('Move /home/trainer/.local/share/tiltyard to /var/lib/tiltyard');
  expect(said).toMatch(/Write \/etc\/tiltyard\/tiltyard.env: .*TILTYARD_EGRESS/);
  expect(said).toMatch(/The trial in .* is running.*\nNothing was changed.\nexit 6$/);
  expect(await look()).toBe(before);
});

test('one command moves the trial to PostgreSQL and HTTPS, with its ranges', async () => {
  await guest.shell('sudo systemctl stop trial');
  const said = await guest.shell(`sudo ${FROM_CHECKOUT} setup --domain ${GUEST_NAME} --local-ca`);
  expect(said.match(/[\d-]+\/(tcp|udp)/g)).toEqual(['80/tcp', '443/tcp', '9000-9019/tcp', '11940-12939/udp']);
  // All that follows does without the checkout and its Node.
  await guest.shell('rm -r tiltyard .local/bin');

  await writeFile(join(guest.folder, 'authority.crt'), await guest.shell('cat /etc/tiltyard/authority.crt'));
  call = guest.api(CONSOLE, 'authority.crt');
  range = await openRange(call, range.VpcId);
  await expectBackWith('trial');
  expect(await guest.shell(`cd /; sudo -u postgres psql -Atc 'select id from ranges' tiltyard`)).toBe(
    range.VpcId,
  );
  expect(await guest.shell('sudo grep EGRESS /etc/tiltyard/tiltyard.env')).toBe('TILTYARD_EGRESS=off');
});

test('plain HTTP only leads to HTTPS', async () => {
  expect(await guest.curl('--write-out', '%{redirect_url}', `http://${GUEST_NAME}/ranges`)).toBe(
    `${CONSOLE}/ranges`,
  );
  await expect(guest.curl(`${TRIAL_URL}/healthz`)).rejects.toThrow(/connect/);
});

test("the code is root's, the server is not root, and the host's limits are raised", async () => {
  expect(await guest.shell('find -L /usr/local/lib/tiltyard/current/ ! -user root -o -perm /022')).toBe('');
  expect(await guest.shell('stat -c %U /proc/$(sudo systemctl show --value -p MainPID tiltyard)')).toBe(
    'tiltyard',
  );
  expect(await guest.shell('sudo stat -c "%U %a" /etc/tiltyard/tiltyard.env')).toBe('root 600');
  expect(await guest.shell('cat /proc/sys/kernel/pty/max /proc/sys/net/core/somaxconn')).toBe('65536\n8192');
});

test("a range's app opens on a port of its own", async () => {
  const { VpcId } = range;
  await range.output(on, '/.tiltyard/tools/busybox httpd -p 8000 -h /root </dev/null >/dev/null 2>&1');
  const { AppId } = await call(saveApp, { VpcId, AppName: 'Notes', Url: 'http://on:8000/notes' });
  const { url } = await call(connectToApp, { VpcId, AppId });
  expect(url).toMatch(`${CONSOLE}:90`);
  expect(await guest.curl('--cacert', 'authority.crt', '--location', '--cookie', '', url)).toBe('trial\n');
});

test('a second run restarts nothing', async () => {
  const runs = () => guest.shell(`sudo systemctl show --value -p InvocationID ${SERVICES}`);
  const before = await runs();
  expect(await guest.shell('sudo tiltyard setup')).toContain('Everything is in place.');
  expect(await runs()).toBe(before);
});

test('after a reset without warning, the range comes back with its files', async () => {
  await range.output(on, 'echo reset >>/root/notes; sync');
  await guest.reset();
  await expectBackWith('trial\nreset');
});

test('a reboot shuts systems down first, and they come back', async () => {
  const witness = `trap 'echo shut down >>/root/notes; exit' TERM; sleep 3600 & wait`;
  await range.output(
    on,
    `cat >/root/witness <<'END'\n${witness}\nEND\nsetsid sh /root/witness </dev/null >/dev/null 2>&1 &`,
  );
  await guest.reboot();
  await expectBackWith('trial\nreset\nshut down');
});

test('your own certificate takes over, a shell passes through it, and systems run on meanwhile', async () => {
  const request = `req -x509 -newkey rsa:2048 -nodes -subj /CN=own -addext subjectAltName=IP:${GUEST_ADDRESS}`;
  await run(['openssl', ...request.split(' '), '-keyout', 'own.key', '-out', 'own.crt'], {
    cwd: guest.folder,
  });
  for (const name of ['own.key', 'own.crt'])
    await guest.shell(`cat >${name}`, await readFile(join(guest.folder, name), 'utf8'));
  await range.output(on, 'echo same boot >/run/mark');

  await guest.shell(`sudo tiltyard setup --domain ${GUEST_ADDRESS} --cert own.crt --key own.key`);
  const login = [
    `TILTYARD_URL=https://${GUEST_ADDRESS}`,
    `TILTYARD_TOKEN=${guest.token}`,
    `NODE_EXTRA_CA_CERTS=${guest.folder}/own.crt`,
  ];
  const tiltyard = ['env', ...login, process.execPath, packagePath('bin/tiltyard.js')];
  expect(await guest.client([...tiltyard, 'ssh', range.VpcId, 'on', 'cat /run/mark'])).toBe('same boot\n');
});

test('behind a proxy of your own, Caddy is stopped and its key is removed', async () => {
  expect(await guest.shell('sudo tiltyard setup --proxy https://front.test')).toContain(
    'http://127.0.0.1:8080',
  );
  await expect(guest.curl(`https://${GUEST_ADDRESS}/healthz`)).rejects.toThrow(/connect/);
  expect(await guest.shell('ls /etc/tiltyard')).not.toContain('key.pem');
});
