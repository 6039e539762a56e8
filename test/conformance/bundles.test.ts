import { execFile, execFileSync } from 'node:child_process';
import { mkdir, readFile, rm, symlink, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { deleteTemplate } from '../../src/contract/library/templates/endpoints.ts';
import { deleteRange } from '../../src/contract/ranges/lifecycle/endpoints.ts';
import { packagePath } from '../../src/os/package-root.ts';
import { edited, openBundle, sendBundle } from '../support/bundles.ts';
import { useMachines } from '../support/machines.ts';
import { finished } from '../support/ranges.ts';
import { scratchFolder } from '../support/scratch.ts';
import { rangeFrom, templateOf } from '../support/templates.ts';

const machines = useMachines();
const { call } = machines;

const CHANGE = `set -e
  echo changed >> /etc/issue
  rm /etc/debian_version /etc/issue.net
  rm -r /etc/skel && mkdir /etc/skel && touch /etc/skel/only
  cp /bin/true /root/tool && chown 1234:4321 /root/tool && chmod 4750 /root/tool && setcap cap_net_raw+ep /root/tool
  ln /root/tool /root/twin && ln -s /etc/shadow /root/link && truncate -s 500M /root/holes`;

const LOOK = `tail -n1 /etc/issue; ls -A /etc/skel; ls /etc | grep -c 'debian_version\\|issue.net'
  getcap /root/tool; stat -c '%u:%g %a %h' /root/twin; readlink /root/link; stat -c '%s %b' /root/holes`;

async function tiltyard(...args: string[]) {
  const env = { ...process.env, TILTYARD_URL: machines.url, TILTYARD_TOKEN: machines.token };
  const command = [packagePath('bin/tiltyard.js'), ...args, '--json'];
  const { stdout } = await promisify(execFile)(process.execPath, command, { env }).catch((error) => error);
  const reply = JSON.parse(stdout);
  if (reply.result === 'error') throw new Error(reply.message);
  return reply;
}

describe.runIf(machines.available)('on real machines', () => {
  let [folder, file] = ['', ''];

  beforeAll(async () => {
    folder = await scratchFolder('bundles');
    file = join(folder, 'lab.tiltyard');
    const source = await machines.blankRange();
    const [web] = await Promise.all([
      source.add({ Name: 'web' }),
      source.add({ Name: 'db', SubnetId: source.back }),
    ]);
    await source.output(web, CHANGE);
    const id = await templateOf(call, source.VpcId);
    await tiltyard('bundle', 'export', 'template', id, '--output', file);
    await call(deleteTemplate, { id });
    await finished(call, call(deleteRange, { vpcId: source.VpcId }));
  }, 600_000);
  afterAll(() => rm(folder, { recursive: true }));

  test('a template comes back from its bundle with every change, and its image travels once', async () => {
    const { disks } = (await openBundle(await readFile(file))).manifest.template.disks;
    expect(disks[0].layers.slice(0, -1)).toEqual(disks[1].layers.slice(0, -1));

    const { Id, LeftOut } = await tiltyard('bundle', 'import', file);
    expect(LeftOut).toEqual([]);
    const copy = await rangeFrom(call, Id);
    machines.deleteLater(copy.VpcId);
    await call(deleteTemplate, { id: Id });
    const web = (await copy.read()).Systems.find(({ Name }) => Name === 'web')!;
    expect((await copy.output(web.InstanceId, LOOK)).split('\n')).toEqual([
      'changed',
      'only',
      '0',
      '/root/tool cap_net_raw=ep',
      '1234:4321 4750 2',
      '/etc/shadow',
      `${500 * 2 ** 20} 0`,
    ]);
  }, 600_000);

  test('a layer that is damaged, or points outside itself, is refused', async () => {
    const tiny = await edited(await readFile(file), ({ template }, entries) => {
      for (const path of entries.keys()) if (path.startsWith('layers/')) entries.delete(path);
      template.blueprint.systems = [{ ...template.blueprint.systems[0], disk: 0 }];
      template.disks.layers = [{ bytes: 1, shared: false }];
      template.disks.disks = [{ layers: [0], boot: { init: 'busybox' } }];
    });
    const send = async (layer: Buffer) =>
      sendBundle(machines, await edited(tiny, (_, entries) => entries.set('layers/0.tar.gz', layer)));
    const pack = (...args: string[]) => execFileSync('tar', ['-czC', folder, 'opaque', ...args]);

    await mkdir(join(folder, 'root'));
    await mkdir(join(folder, 'outside/inner'), { recursive: true });
    await symlink(join(folder, 'outside'), join(folder, 'root/link'));
    await writeFile(join(folder, 'opaque'), 'link/inner\0');
    await expect(send(pack('root'))).rejects.toThrow('not one of its own');
    await expect(send(pack('root/link', '--transform=s,root/link,root,S'))).rejects.toThrow('no root folder');
    await expect(send(pack('root').subarray(0, -20))).rejects.toThrow('Layer 0 could not be unpacked');
  }, 600_000);
});
