import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { IMPORTED_VM_IMAGE } from '../../src/contract/ranges/systems/virtual-machines.ts';
import { bootRecordPath } from '../../src/host/containers/boot-record.ts';
import { createLayout } from '../../src/host/layout.ts';
import { labelOf } from '../../src/host/protocol.ts';
import { newId } from '../../src/server/platform/ids.ts';
import { bareRange, startDaemon, type TestDaemon, work } from '../support/daemon.ts';
import { asRoot, hostingMissing } from '../support/installation.ts';
import { requires } from '../support/requirements.ts';
import { tinyDisk } from '../support/tiny-guest.ts';
import { noVirtualMachines, SLOW_MS } from '../support/virtual-machines.ts';

let daemon: TestDaemon;

if (requires(hostingMissing() ?? noVirtualMachines)) {
  beforeAll(async () => void (daemon = await startDaemon()));
  afterAll(() => daemon.remove());
}

test('an imported machine is up only if something answers at its address', { timeout: SLOW_MS }, async () => {
  const { provider, data } = daemon;
  const [diskId, vmDisk] = [newId('disk'), join(data, 'tiny.img')];
  await writeFile(vmDisk, tinyDisk());
  await provider.imports!.importImage(diskId, { vmDisk }, work);
  const { rangeId, add } = await bareRange(provider);
  const tiny = { kind: 'vm', imageId: IMPORTED_VM_IMAGE, savedDiskId: diskId } as const;
  const [dead, quiet] = [await add(tiny, { boot: false }), await add(tiny, { boot: false })];

  // The tiny guest has no network. A container answers ARP for one of them, and drops its TCP as a firewall would.
  const standIn = await add();
  const firewalled = `ip address add ${quiet.address}/32 dev eth0 && ip rule add from ${quiet.address} ipproto tcp blackhole`;
  expect(await standIn.run(firewalled)).toBe('');

  async function comesUp({ id }: { id: string }) {
    await provider.startSystem(rangeId, id, work);
    // A boot that began long ago is given 30 seconds in place of 5 minutes.
    const record = bootRecordPath(createLayout(labelOf(data), '').range(rangeId).system(id));
    await asRoot('sed', '-Ei', 's/"startedAt": ?[0-9]+/"startedAt":0/', record);
    const log: string[] = [];
    const up = await provider.awaitSystem(rangeId, id, { ...work, log: (line) => log.push(line) });
    return [up, log.join()];
  }
  expect(await Promise.all([dead, quiet].map(comesUp))).toEqual([
    [false, ''],
    [true, expect.stringContaining('answers on neither SSH nor RDP')],
  ]);
});
