// Whatever a guest has written comes back: from any tree, and whatever happens during a backup.
// What belongs to the system that wrote it does not go to a copy.
import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { afterAll, beforeAll, expect, inject, onTestFinished, test } from 'vitest';
import { parse } from 'yaml';
import { ownCommand } from '../../src/cli/root.ts';
import { generateSshKey } from '../../src/engine/ssh-keys.ts';
import { noCloudFilesOf } from '../../src/host/vms/seed.ts';
import { callDaemon, downloadFromDaemon } from '../../src/providers/local/daemon-client.ts';
import { newId } from '../../src/server/platform/ids.ts';
import { bareRange, startDaemon, type TestDaemon, work } from '../support/daemon.ts';
import { asRoot } from '../support/installation.ts';
import { requires } from '../support/requirements.ts';
import { scratchFolder } from '../support/scratch.ts';

let daemon: TestDaemon;

if (requires(inject('machines').missing)) {
  beforeAll(async () => void (daemon = await startDaemon()));
  afterAll(() => daemon?.remove());
}

const python = (system, script: string) => system.run('python3 -', `import os\n${script}`);

/** A path of 9,000 bytes, with one of everything at its end. */
const DIG = `
os.chdir('/srv')
open('twin', 'w').write('linked')
for n in range(900):
    os.mkdir('folder-%02d' % (n % 100)); os.chdir('folder-%02d' % (n % 100))
    if n % 200 == 0: open('note', 'w').write(str(n))
os.link('/srv/twin', 'twin'); os.symlink('/etc/shadow', 'link'); os.mkfifo('pipe')
os.mkdir('replaced'); open('replaced/old', 'w').close(); open('deleted', 'w').close()
with open(b'odd\\xff', 'wb') as file: file.seek(1 << 30); file.write(b'after a hole')
os.chown(b'odd\\xff', 7, 8); os.chmod(b'odd\\xff', 0o4750); os.setxattr(b'odd\\xff', 'user.mark', b'\\0kept')
os.utime('pipe', ns=(0, -1_500_000_000)); os.setxattr('.', 'user.mark', b'folder')`;

const AT_THE_BOTTOM = `os.chdir('/srv')
for n in range(900): os.chdir('folder-%02d' % (n % 100))`;

const LOOK = `
import hashlib, stat
os.chdir('/srv'); lines = []
while True:
    names = sorted(os.listdir(b'.'))
    for name in names:
        s = os.lstat(name); folder = stat.S_ISDIR(s.st_mode)
        marks = [os.getxattr(name, key) for key in os.listxattr(name, follow_symlinks=False)]
        lines.append((name, s.st_mode, s.st_uid, s.st_gid, int(s.st_mtime), marks, folder or (s.st_nlink, s.st_size)))
    deeper = [name for name in names if name.startswith(b'folder-')]
    if not deeper: break
    os.chdir(deeper[0])
file = open(b'odd\\xff', 'rb'); file.seek(1 << 30)
print(len(lines), hashlib.sha1(repr(lines).encode()).hexdigest(), file.read(), os.listdir('replaced'), os.path.exists('deleted'))
print(os.fstat(file.fileno()).st_blocks < 100, [name for name in os.listdir('/') if 'fold' in name])`;

/** Backs the ranges up, with `meanwhile` between the inventory and the copying, and restores them on another daemon. */
async function backUp(ranges, diskIds: string[], meanwhile = async () => {}) {
  const data = await scratchFolder('restored');
  const archive = join(data, 'disks.tar.gz');
  const inventory = ranges.map(([{ rangeId }, systems]) => ({
    rangeId,
    systems: systems.map(({ id, spec }) => ({ id, diskGeneration: spec().diskGeneration, hasDisk: true })),
  }));
  const keeping = new AbortController();
  const backupId = await new Promise<string>((resolve, reject) => {
    const onEvent = (event) => event.type === 'keeping' && resolve(event.backupId);
    callDaemon(daemon.socketPath, 'keepForBackup', {}, { signal: keeping.signal, onEvent }).catch(reject);
  });
  await meanwhile();
  const packing = downloadFromDaemon(daemon.socketPath, 'packBackup', {
    backupId,
    ranges: inventory,
    diskIds,
  });
  let next;
  while (!(next = await packing.next()).done) appendFileSync(archive, next.value);
  const { failures } = next.value;
  keeping.abort();

  await asRoot(...ownCommand('host', 'restore', '--data', data, archive));
  const restored = await startDaemon({ data });
  onTestFinished(() => restored.remove());
  const elsewhere = await bareRange(restored.provider);
  return {
    failures,
    fromDisk: (savedDiskId: string) => elsewhere.add({ savedDiskId }),
    async fromSystem({ rangeId }, { id: systemId }) {
      const diskId = newId('disk');
      await restored.provider.saveDisks(rangeId, [{ systemId, diskId }], work);
      return elsewhere.add({ savedDiskId: diskId });
    },
  };
}

async function throughBundle(diskId: string) {
  const transfer = daemon.provider.imports!.diskTransfer;
  const set = await transfer.describe([diskId]);
  const packed: Buffer[] = [];
  for (const layer of set.layers.keys()) packed.push(await buffer(transfer.exportLayer([diskId], layer)));
  const sent = packed.map(({ length: size }, layer) => ({ layer, size }));
  const copyId = newId('disk');
  await transfer.import({ set, diskIds: [copyId], sent, content: Readable.from(packed) }, work);
  return copyId;
}

const stored = (folder: string) => asRoot('ls', join(daemon.data, 'host', folder));

test(
  '900 nested folders survive a resize, a snapshot, a merge, a bundle and a backup',
  { timeout: 400_000 },
  async () => {
    const range = await bareRange(daemon.provider);
    const system = await range.add();
    expect(await python(system, DIG)).toBe('');
    const dug = await python(system, LOOK);
    expect(dug).toMatch(/^912 \w+ b'after a hole' \['old'\] True\nTrue \[\]$/);

    await system.resize(9);
    expect(await python(system, LOOK)).toBe(dug);
    const saved = [await system.save()];
    await system.rebuild({ savedDiskId: saved[0] });
    expect(await python(system, LOOK)).toBe(dug);

    const change =
      "os.remove('deleted'); os.system('rm -r replaced; mkdir replaced'); open('replaced/new', 'w')";
    await python(system, `${AT_THE_BOTTOM}\n${change}`);
    const changed = await python(system, LOOK);
    expect(changed).toContain("['new'] False");
    const bundled = await throughBundle(await system.save());
    expect(await python(await range.add({ savedDiskId: bundled }), LOOK)).toBe(changed);

    const backup = await backUp([[range, [system]]], saved);
    expect(backup.failures).toEqual([]);
    expect(await python(await backup.fromDisk(saved[0]!), LOOK)).toBe(dug);
    expect(await python(await backup.fromSystem(range, system), LOOK)).toBe(changed);

    // A layer as big as the deep ones makes the thirteenth take them in.
    for (let n = 0; n < 12; n += 1) {
      await system.run(`head -c ${n === 11 ? '8M' : 1} /dev/urandom >/root/filler`);
      await system.rebuild({ savedDiskId: await system.save() });
    }
    const merged = await daemon.provider.imports!.diskTransfer.describe([system.spec().savedDiskId!]);
    expect(merged.layers.filter(({ shared }) => !shared)).toHaveLength(1);
    expect(await python(system, LOOK)).toBe(changed);

    await range.remove();
    expect(await stored('ranges')).toBe('');
  },
);

test('a backup has what was deleted or reverted while it ran, and names the one system that it could not copy', async () => {
  const [range, doomed] = [await bareRange(daemon.provider), await bareRange(daemon.provider)];
  const [deleted, reverted, broken, lost] = [
    await range.add(),
    await range.add(),
    await range.add(),
    await range.add(),
  ];
  const inDoomed = await doomed.add();
  const diskId = await reverted.save();
  for (const system of [deleted, reverted, inDoomed]) await system.run(`echo ${system.id} >/root/work`);
  await daemon.provider.stopSystem(range.rangeId, broken.id, { graceful: false }, work);
  const disk = join(daemon.data, 'host/ranges', range.rangeId, broken.id, 'disk-1-8g.img');
  await asRoot('dd', 'if=/dev/zero', `of=${disk}`, 'bs=4096', 'count=1', 'conv=notrunc', 'status=none');
  await lost.remove();

  const ranges = [
    [range, [deleted, reverted, broken, lost]],
    [doomed, [inDoomed]],
  ];
  const backup = await backUp(ranges, [diskId], async () => {
    await deleted.remove();
    await reverted.rebuild({ savedDiskId: diskId });
    await reverted.rebuild({ savedDiskId: diskId });
    await doomed.remove();
    await daemon.provider.removeDisks([diskId], work);
  });

  for (const [where, system] of [
    [range, reverted],
    [range, deleted],
    [doomed, inDoomed],
  ] as const)
    expect(await (await backup.fromSystem(where, system)).run('cat /root/work')).toBe(system.id);
  expect(backup.failures.map(({ systemId }) => systemId)).toEqual([lost.id, broken.id]);
  expect(await (await backup.fromDisk(diskId)).run('ls /root')).toBe('');
  await expect.poll(() => stored('drafts')).toBe('');
  await range.remove();
});

test('each copy of a disk has its own machine id and the old journal, and a revert keeps both', async () => {
  const range = await bareRange(daemon.provider);
  const source = await range.add({ imageId: 'debian' });
  const ID = 'cat /etc/machine-id; systemd-id128 machine-id';
  const own = await source.run(ID);
  expect(own).toMatch(/^([\da-f]{32})\n\1$/);
  await source.run('logger a clue; journalctl --sync');
  const snapshot = await source.save();
  // Disks saved before there was this mark have only the id.
  await source.run('rm -f /etc/tiltyard-identity');
  const unmarked = await source.save();

  const copies = [await range.add({ savedDiskId: snapshot }), await range.add({ savedDiskId: unmarked })];
  const ids = await Promise.all(copies.map((copy) => copy.run(ID)));
  expect(new Set([own, ...ids]).size).toBe(3);
  await source.rebuild({ savedDiskId: snapshot });
  expect(await source.run(ID)).toBe(own);
  for (const system of [source, ...copies])
    expect(await system.run('journalctl -o cat | grep -x "a clue"')).toBe('a clue');

  const chosen = 'c'.repeat(32);
  await copies[0]!.run(`echo ${chosen} >/etc/machine-id`);
  await copies[0]!.reboot();
  expect(await copies[0]!.run('cat /etc/machine-id')).toBe(chosen);
  await range.remove();
});

test("a seed's boot commands take another range's key off a disk that cloud-init has written", async () => {
  const range = await bareRange(daemon.provider);
  const system = await range.add();
  const [builder, former] = [generateSshKey().publicKey, generateSshKey().publicKey];
  const [source, copy] = [
    noCloudFilesOf({ ...system.spec(), id: newId('i'), authorizedKey: former }),
    noCloudFilesOf(system.spec()),
  ];
  const lists = '/root/.ssh/authorized_keys /home/ada/.ssh/authorized_keys';
  await system.run(
    `useradd -m ada; mkdir -p /root/.ssh /home/ada/.ssh; tee ${lists}; chown -R ada /home/ada`,
    `${builder}\nno-pty ${former}\n`,
  );
  const [, kept] = await Promise.all(
    [source, copy].map(async (seed) => {
      const instance = parse(seed['meta-data'])['instance-id'];
      const folder = `/var/lib/cloud/instances/${instance}`;
      await system.run(`mkdir -p ${folder}; cat >${folder}/user-data.txt`, seed['user-data']);
      return instance;
    }),
  );

  for (const command of parse(copy['user-data']).bootcmd)
    expect(
      await python(system, `import subprocess\nsubprocess.run(${JSON.stringify(command)}, check=True)`),
    ).toBe('');
  expect(await system.run(`cat ${lists}; stat -c %U ${lists}`)).toBe(`${builder}\n${builder}\nroot\nada`);
  expect(await system.run('ls /var/lib/cloud/instances')).toBe(kept);
  await range.remove();
});
