// The layers of a virtual machine on their way through a bundle. `mixed-range.test.ts` boots one that has travelled.
import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { diskSet, type DiskSet } from '../../src/contract/exchange/bundles/disks.ts';
import { COMMON_HARDWARE, IMPORTED_VM_IMAGE } from '../../src/contract/ranges/systems/virtual-machines.ts';
import type { Manifest } from '../../src/host/storage/manifest.ts';
import { run } from '../../src/os/run.ts';
import { newId } from '../../src/server/platform/ids.ts';
import { bareRange, startDaemon, type TestDaemon, work } from '../support/daemon.ts';
import { asRoot, hostingMissing } from '../support/installation.ts';
import { requires } from '../support/requirements.ts';
import { scratchFolder } from '../support/scratch.ts';
import { lookAt } from '../support/screen.ts';
import { tinyDisk } from '../support/tiny-guest.ts';
import { noVirtualMachines, SLOW_MS } from '../support/virtual-machines.ts';
import { makeInstallerIso } from './sample-images.ts';

vi.setConfig({ testTimeout: SLOW_MS });

let daemon: TestDaemon;
let range: Awaited<ReturnType<typeof bareRange>>;
let folder = '';

if (requires(hostingMissing() ?? noVirtualMachines)) {
  beforeAll(async () => {
    [daemon, folder] = [await startDaemon(), await scratchFolder('bundles')];
    range = await bareRange(daemon.provider);
  });
  afterAll(async () => {
    await daemon?.remove();
    await asRoot('rm', '-rf', folder);
  });
}

const onHost = (...names: string[]) => join(daemon.data, 'host', ...names);
const addFrom = (savedDiskId: string) =>
  range.add({ kind: 'vm', imageId: IMPORTED_VM_IMAGE, savedDiskId }, { boot: false });

async function receive(set: DiskSet, packed: Buffer[]) {
  const diskId = newId('disk');
  const sent = packed.map(({ length }, layer) => ({ layer, size: length }));
  const incoming = { set: diskSet.parse(set), diskIds: [diskId], sent, content: Readable.from(packed) };
  await daemon.provider.imports!.diskTransfer.import(incoming, work);
  return diskId;
}

async function carried(diskId: string) {
  const transfer = daemon.provider.imports!.diskTransfer;
  const set = await transfer.describe([diskId]);
  const packed = set.layers.map((_, layer) => buffer(transfer.exportLayer([diskId], layer)));
  return receive(set, await Promise.all(packed));
}

/** Its hardware, and a checksum of each file in each layer. */
async function contentsOf(diskId: string) {
  const { layers, boot } = JSON.parse(await asRoot('cat', onHost('disks', `${diskId}.json`))) as Manifest;
  const sums = layers.map(({ id }) => asRoot('sh', '-c', 'cd "$0" && sha256sum *', onHost('layers', id)));
  return { boot, layers: await Promise.all(sums) };
}

test('a disk keeps its layers, its hardware, its UEFI variables and its TPM', async () => {
  const [vmDisk, base] = [join(folder, 'tiny.img'), newId('disk')];
  await writeFile(vmDisk, tinyDisk());
  await daemon.provider.imports!.importImage(
    base,
    { vmDisk, hardware: { Firmware: 'uefi', Tpm: true } },
    work,
  );
  const system = await addFrom(base);
  await daemon.provider.startSystem(range.rangeId, system.id, work);
  const saved = await system.save();
  await system.remove();

  const before = await contentsOf(saved);
  expect(before.layers[1]).toMatch(/disk\.qcow2.*tpm-state.*uefi-variables/s);
  expect(await contentsOf(await carried(saved))).toEqual(before);
});

test('a machine with an ISO in its drive still boots from it', async () => {
  const { provider } = daemon;
  const base = newId('disk');
  await provider.imports!.importImage(base, { iso: await makeInstallerIso(folder) }, work);
  const system = await addFrom(base);
  const saved = await system.save();
  await system.rebuild({ savedDiskId: await carried(saved) }, { boot: false });
  await provider.removeDisks([base, saved], work);

  await provider.startSystem(range.rangeId, system.id, work);
  const colour = async () =>
    (await lookAt(await provider.screens!.openScreen(range.rangeId, system.id))).colour;
  await expect.poll(colour, { timeout: SLOW_MS / 2, interval: 500 }).toBe('red');
  await system.remove();
});

test('a layer that points outside itself, is cut short or holds more than a machine is refused', async () => {
  const set: DiskSet = {
    architecture: process.arch,
    layers: [{ bytes: 1, shared: false }],
    disks: [{ layers: [0], boot: { init: 'firmware', hardware: COMMON_HARDWARE } }],
  };
  async function send(change: string) {
    const script = `rm -rf root && mkdir root && : >opaque && cd root && qemu-img create -f qcow2 disk.qcow2 9M
      ${change} && cd .. && tar -czf layer opaque root`;
    await run(['sh', '-ec', script], { cwd: folder });
    return receive(set, [await readFile(join(folder, 'layer'))]);
  }
  await send('true');

  const layers = await asRoot('ls', onHost('layers'));
  for (const [change, reason] of [
    ['qemu-img rebase -u -F raw -b ../opaque disk.qcow2', 'it has a backing file'],
    ['qemu-img create -f qcow2 -o data_file=../data disk.qcow2 1M', 'it has an external data file'],
    ['qemu-io -c "write 0 4M" disk.qcow2 && truncate -s 1M disk.qcow2', 'truncated or damaged'],
    ['qemu-img create -f vmdk disk.qcow2 1M', 'not a qcow2 file'],
    ['ln -s ../opaque tpm-state', 'those alone'],
    ['touch drive.iso', 'those alone'],
  ] as const)
    await expect(send(change), change).rejects.toThrow(reason);
  expect(layers.split('\n')).toEqual(
    expect.arrayContaining((await asRoot('ls', onHost('layers'))).split('\n')),
  );
});
