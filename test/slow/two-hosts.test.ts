// What holds on `local` holds on any other host that the installation shares.
import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { getHosting } from '../../src/contract/hosts/hosting.ts';
import { packagePath } from '../../src/os/package-root.ts';
import { asRoot, hostingMissing, type Installation, startInstallation } from '../support/installation.ts';
import { blankRange } from '../support/ranges.ts';
import { requires } from '../support/requirements.ts';
import { scratchFolder } from '../support/scratch.ts';
import { rangeFrom, templateOf } from '../support/templates.ts';
import { startTwoHosts } from '../support/two-hosts.ts';
import { until } from '../support/waiting.ts';

const HOSTS = ['local', 'second'];

let installation: Awaited<ReturnType<typeof startTwoHosts>>;
const call: Installation['call'] = (...args) => installation.call(...args);

if (requires(hostingMissing())) {
  beforeAll(async () => {
    const alone = await startInstallation();
    await alone.kill('SIGTERM');
    installation = await startTwoHosts({ TILTYARD_DATA: alone.data });
  });
  afterAll(() => installation?.remove());
}

test('a new host is granted to nobody', async () => {
  await installation.hostReady();
  expect((await call(getHosting, {})).Hosts).toMatchObject([
    { Id: 'local', Kind: 'machine', Ready: true },
    { Id: 'second', Kind: 'machine', Ready: false, Checks: [{ Name: 'Permission' }] },
  ]);
});

describe.each(HOSTS)('on %s', (Host) => {
  beforeAll(() => installation.bothReady());

  test('nothing is launched or added without the grant', async () => {
    const range = await blankRange(call, { Host });
    await installation.grant(...HOSTS.filter((other) => other !== Host));
    onTestFinished(() => installation.grant(...HOSTS));

    await expect(blankRange(call, { Host })).rejects.toThrow('may not run ranges');
    await expect(range.beginAdding()).rejects.toThrow('may not run ranges');
    expect((await (await blankRange(call)).read()).Host).not.toBe(Host);
  });

  test('"Virtual machines only" refuses a container', async () => {
    const range = await blankRange(call, { Host });
    await installation.change({ VmOnly: true });
    onTestFinished(() => installation.change({ VmOnly: false }));

    await expect(range.beginAdding()).rejects.toMatchObject({ code: 'forbidden' });
    expect((await range.read()).Systems.map(({ Name }) => Name)).not.toContain('box');
  });
});

test('a backup brings back the ranges and the templates of both', async () => {
  await installation.bothReady();
  const written = [];
  for (const Host of HOSTS) {
    const range = await blankRange(call, { Host });
    const system = await range.add();
    await range.output(system, `echo template on ${Host} >/root/note`);
    const templateId = await templateOf(call, range.VpcId, { name: Host });
    await range.output(system, `echo range on ${Host} >/root/note`);
    written.push({ Host, range, system, templateId });
  }

  const backups = await scratchFolder('backups');
  onTestFinished(async () => {
    await asRoot('rm', '-rf', backups);
  });
  await installation.cli('backup', join(backups, 'both'));
  await installation.remove();
  const TILTYARD_DATA = await scratchFolder('installation');
  const restore = [packagePath('bin/tiltyard.js'), 'restore', join(backups, 'both')];
  await promisify(execFile)(process.execPath, restore, {
    env: { ...process.env, TILTYARD_DATA, DATABASE_URL: '' },
  });
  installation = await startTwoHosts({ TILTYARD_DATA });
  await installation.bothReady();

  for (const { Host, range, system, templateId } of written) {
    const note = () => range.output(system, 'cat /root/note').catch(() => undefined);
    expect(await until('the system is back', note)).toBe(`range on ${Host}`);
    const copy = await rangeFrom(call, templateId);
    expect((await copy.read()).Host).toBe(Host);
    expect(await copy.output((await copy.systemIds())[0], 'cat /root/note')).toBe(`template on ${Host}`);
  }
}, 600_000);
