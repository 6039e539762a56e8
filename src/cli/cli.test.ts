import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { rm } from 'node:fs/promises';
import { expect, test } from 'vitest';
import { OPERATOR } from '../../test/support/installation.ts';
import { TWO_SUBNETS } from '../../test/support/ranges.ts';
import { freePort } from '../../test/support/scratch.ts';
import { newDataFolder } from '../../test/support/server.ts';
import { createClient } from '../contract/client.ts';
import { getHosting } from '../contract/hosts/hosting.ts';
import { signIn } from '../contract/people/auth/endpoints.ts';
import { launchRange, listRanges } from '../contract/ranges/lifecycle/endpoints.ts';
import { packagePath } from '../os/package-root.ts';
import { readConfig } from '../server/platform/config.ts';
import { tunnelCommand } from './welcome.ts';

/** Runs the built command in a Node that has first been made to look like another. */
const asIf = (pretence: string, ...args: string[]) => [
  `--import=data:text/javascript,${pretence}`,
  packagePath('bin/tiltyard.js'),
  ...args,
];
const OLD_NODE = `Object.defineProperty(process.versions, 'node', { value: '18.19.0' })`;
const OLD_KERNEL = `import os from 'os'; import m from 'module'; os.release = () => '5.15.0'; m.syncBuiltinESMExports()`;

const run = (args: string[], env = {}) =>
  spawnSync(process.execPath, args, { encoding: 'utf8', env: { ...process.env, ...env } });

test('too old a Node is told how to get a newer one', () => {
  expect(run(asIf(OLD_NODE, 'serve'))).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('nvm install --lts'),
  });
});

test('every bad setting is named, with no stack', () => {
  const { status, stderr } = run(asIf('', 'serve', '--port', '80000'), { TILTYARD_EGRESS: 'maybe' });
  expect([status, stderr]).toEqual([
    1,
    'TILTYARD_PORT: must be a port number from 1 to 65535\nTILTYARD_EGRESS: must be on or off\n',
  ]);
});

test.runIf(process.platform === 'linux')('doctor names what is wrong and its mend', () => {
  const { status, stdout } = run(asIf(OLD_KERNEL, 'doctor'));
  expect(status).toBe(1);
  expect(stdout).toMatch(/✗ Kernel +Linux 5\.15\.0 .*\n +Mend: Install a newer kernel/);
});

test('where the machine cannot host, the console runs and says why', async () => {
  const [data, port] = [await newDataFolder(), await freePort()];
  const flags = [
    '--data',
    data,
    '--port',
    String(port),
    '--egress',
    'off',
    '--admin-email',
    OPERATOR.email,
    '--admin-password',
    OPERATOR.password,
  ];
  const server = spawn(process.execPath, asIf(OLD_KERNEL, 'serve', ...flags), {
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  let printed = '';
  server.stdout.on('data', (chunk) => (printed += chunk));
  try {
    await expect.poll(() => printed).toContain('This machine cannot host ranges');
    const baseUrl = `http://127.0.0.1:${port}`;
    const call = createClient({ baseUrl, token: (await createClient({ baseUrl })(signIn, OPERATOR)).token });

    expect((await call(listRanges, {})).AWS).toBe(false);
    expect((await call(getHosting, {})).Hosts[0]!.Checks).toContainEqual(
      expect.objectContaining({ Status: 'failed', Mend: expect.any(String) }),
    );
    await expect(call(launchRange, { Name: 'No', Subnets: TWO_SUBNETS })).rejects.toMatchObject({
      code: 'hosting_unavailable',
    });
  } finally {
    server.kill();
    await once(server, 'exit');
    await rm(data, { recursive: true });
  }
});

test('over SSH, a link to loopback comes with the tunnel that makes it work', () => {
  const tunnel = (flags: Record<string, string>, SSH_CONNECTION?: string) =>
    tunnelCommand(readConfig(flags, {}), { SSH_CONNECTION }, 'ada');
  expect(tunnel({}, '192.0.2.9 5000 192.0.2.1 22')).toBe('ssh -L 8080:127.0.0.1:8080 ada@192.0.2.1');
  expect(tunnel({ port: '9000' }, '192.0.2.9 5000 192.0.2.1 2222')).toBe(
    'ssh -L 9000:127.0.0.1:9000 -p 2222 ada@192.0.2.1',
  );
  expect(tunnel({ url: 'https://range.example' }, '192.0.2.9 5000 192.0.2.1 22')).toBeUndefined();
  expect(tunnel({})).toBeUndefined();
});

test.each([
  [{}, '127.0.0.1', '127.0.0.1'],
  [{ url: 'https://range.example' }, '127.0.0.1', '127.0.0.1'],
  [{ url: 'https://range.example', vpnHost: '0.0.0.0' }, '0.0.0.0', 'range.example'],
  [{ url: 'https://range.example', host: '192.0.2.5' }, '192.0.2.5', 'range.example'],
  [{ vpnHost: '192.0.2.5' }, '192.0.2.5', '192.0.2.5'],
  [{ host: '0.0.0.0', vpnAddress: 'vpn.example' }, '0.0.0.0', 'vpn.example'],
])('with %o the VPN listens on %s, and clients are sent to %s', (flags, vpnHost, vpnAddress) => {
  expect(readConfig(flags, {})).toMatchObject({ vpnHost, vpnAddress });
});

test('VPN settings that could not work are refused', () => {
  for (const vpnPorts of ['many', '80-90', '2000-1999', '60000-70000'])
    expect(() => readConfig({ vpnPorts }, {})).toThrow('TILTYARD_VPN_PORTS: must be ports');
  expect(() => readConfig({ vpnAddress: 'a.test\nup x' }, {})).toThrow('TILTYARD_VPN_ADDRESS');
  expect(readConfig({ vpnPorts: '1194' }, {}).vpnPorts).toEqual({ first: 1194, last: 1194 });
});
