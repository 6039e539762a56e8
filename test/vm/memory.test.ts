// These guests are one boot sector, and never touch the memory that they are given.
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { IMPORTED_VM_IMAGE } from '../../src/contract/ranges/systems/virtual-machines.ts';
import { newId } from '../../src/server/platform/ids.ts';
import { bareRange, startDaemon, work } from '../support/daemon.ts';
import { hostingMissing } from '../support/installation.ts';
import { requires } from '../support/requirements.ts';
import { tinyDisk } from '../support/tiny-guest.ts';
import { noVirtualMachines, SLOW_MS } from '../support/virtual-machines.ts';

requires(hostingMissing() ?? noVirtualMachines);

test('two machines are never promised the same memory', { timeout: SLOW_MS }, async () => {
  let daemon = await startDaemon();
  onTestFinished(() => daemon.remove());
  const [vmDisk, savedDiskId] = [join(daemon.data, 'tiny.img'), newId('disk')];
  await writeFile(vmDisk, tinyDisk());
  await daemon.provider.imports!.importImage(savedDiskId, { vmDisk }, work);

  const { rangeId, add } = await bareRange(daemon.provider);
  const footprint = () => daemon.provider.machine!.footprint(rangeId);
  const spare = (await footprint()).spare.memory;
  const large = {
    kind: 'vm',
    imageId: IMPORTED_VM_IMAGE,
    savedDiskId,
    ramGb: (0.7 * spare) / 2 ** 30,
  } as const;
  const pair = [await add(large, { boot: false }), await add(large, { boot: false })];
  const start = ({ id }: { id: string }) =>
    daemon.provider.startSystem(rangeId, id, work).then(() => 'started', String);
  const refused = expect.stringMatching(/needs [\d.]+ GB of memory, and the host has [\d.]+ to spare/);

  const outcomes = await Promise.all(pair.map(start));
  expect(outcomes).toEqual(expect.arrayContaining(['started', refused]));
  const [first, second] = outcomes[0] === 'started' ? pair : pair.toReversed();
  expect(await start(second!)).toEqual(refused);
  expect((await footprint()).used.memory).toBeGreaterThan(0.69 * spare);

  await daemon.stop();
  daemon = await startDaemon({ data: daemon.data });
  expect(await start(second!)).toEqual(refused);

  await daemon.provider.stopSystem(rangeId, first!.id, { graceful: false }, work);
  expect(await start(second!)).toBe('started');
});
