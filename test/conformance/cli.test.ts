import { mkdir, readFile, stat, symlink, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { run as runProgram } from '../../src/os/run.ts';
import { OPERATOR } from '../support/installation.ts';
import { useMachines } from '../support/machines.ts';
import { openShell } from '../support/shell.ts';
import { tinyDisk } from '../support/tiny-guest.ts';

const machines = useMachines();

const LAB = `name: From a file
parameters: { greeting: hello }
subnets:
  - { name: Front, cidr: 10.10.0.0/24 }
  - { name: Back, cidr: 10.10.1.0/24, reachableFrom: [] }
systems:
  - { hostname: web, image: debian-light, files: web, script: web.sh }
  - { hostname: db, image: debian-light, subnet: Back }
`;

async function labIn(folder: string) {
  await mkdir(join(folder, 'web/etc'), { recursive: true });
  await writeFile(join(folder, 'web/etc/lab'), 'laid over\n');
  await writeFile(join(folder, 'web.sh'), 'echo "$greeting" >>/etc/lab\n');
  await writeFile(join(folder, 'range.yaml'), LAB);
}

test('a lab in a folder is brought up, changed, snapshotted, exported and taken down', async () => {
  const { folder, attempt, run } = await openShell();
  await labIn(folder);
  const exec = (system: string, command: string) => run('exec', 'From a file', system, command);

  expect(await attempt(['ls'])).toMatchObject({ status: 3, err: expect.stringContaining('tiltyard login') });
  const login = await attempt(
    ['login', machines.url, '--email', OPERATOR.email, '--password-stdin'],
    OPERATOR.password,
  );
  expect(login.out).toContain(`Signed in to ${machines.url}`);
  expect((await stat(join(folder, 'tiltyard/login.json'))).mode & 0o777).toBe(0o600);

  machines.deleteLater(JSON.parse(await run('up', '--set', 'greeting=ahoy', '--json')).VpcId);
  const probe = 'nc -z -w 1 db 22 && echo open || echo closed';
  expect(await exec('web', `cat /etc/lab; echo kept >/root/note; ${probe}`)).toBe(
    'laid over\nahoy\nclosed\n',
  );

  const changed = LAB.replace('[]', '[web]').replace('subnet: Back', 'subnet: Back, run: touch /rebuilt');
  await writeFile(join(folder, 'range.yaml'), changed);
  const refused = await attempt(['up']);
  expect(refused.out).toMatch(
    /change +subnet Back +inbound changed\n.*rebuild system db +script changed; loses its disk/,
  );
  expect(refused).toMatchObject({ status: 2, err: 'This loses the disk of db. Add --yes to go ahead.\n' });
  await run('up', '--yes');
  expect(await exec('web', `cat /root/note; ${probe}`)).toBe('kept\nopen\n');

  await run('snapshot', 'From a file', 'good');
  expect(await attempt(['exec', 'From a file', 'db', 'sh', '-c', 'rm /rebuilt && exit 7'])).toMatchObject({
    status: 7,
  });
  await run('revert', 'From a file', 'good', '--yes');
  expect(await exec('db', 'ls /rebuilt')).toBe('/rebuilt\n');

  await run('export', 'From a file', '-o', 'exported.yaml');
  expect(await readFile(join(folder, 'exported.yaml'), 'utf8')).toContain(
    '{ from: 10.10.0.10/32, description: web }',
  );
  expect(await run('up', 'exported.yaml')).toContain('Nothing to change');
  await writeFile(
    join(folder, 'renamed.yaml'),
    (await run('export', 'From a file')).replace('From a file', 'Other'),
  );
  expect(await attempt(['up', 'renamed.yaml', '--range', 'From a file'])).toMatchObject({
    out: expect.stringContaining('but for its name'),
    err: expect.stringContaining('give --name to rename it'),
  });

  await symlink('/etc/hostname', join(folder, 'web/etc/stolen'));
  expect(JSON.parse((await attempt(['up', '--json'])).out)).toMatchObject({
    result: 'error',
    message: expect.stringContaining('a link to outside'),
  });

  await run('down', 'exported.yaml', '--yes');
  expect((await attempt(['ls', 'From a file'])).status).toBe(4);
});

test("disks are imported from files, and a bad one is refused in the host's words", async () => {
  const { folder, attempt } = await openShell(machines);
  const importing = (...args: string[]) => attempt(['images', 'import', ...args]);
  const [raw, vhdx, child] = ['tiny.img', 'tiny.vhdx', 'child.qcow2'].map((name) => join(folder, name));

  await writeFile(raw!, tinyDisk());
  expect((await importing(raw!)).out).toMatch(/^Imported tiny .* Firmware: bios\. TPM: no\. Disk: sata\./);

  await runProgram(['qemu-img', 'convert', '-f', 'raw', '-O', 'vhdx', raw!, vhdx!]);
  const { ImageId, Hardware } = JSON.parse(
    (await importing(vhdx!, '--name', 'Old', '--tpm', '--disk-bus', 'ide', '--json')).out,
  );
  expect(Hardware).toMatchObject({ Tpm: true, DiskBus: 'ide' });
  expect((await attempt(['images', 'rm', 'Old', '--yes', '--json'])).out).toContain(ImageId);

  await runProgram(['qemu-img', 'create', '-f', 'qcow2', '-F', 'raw', '-b', raw!, child!]);
  expect(await importing(child!)).toMatchObject({
    status: 2,
    err: expect.stringContaining('it has a backing file'),
  });
});
