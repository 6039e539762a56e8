// The daemon's side of each call in the protocol. Every one is safe to repeat, and to cut short.
import type { Socket } from 'node:net';
import { availableParallelism } from 'node:os';
import type { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import pLimit from 'p-limit';
import { createKeeper } from './backup/keeper.ts';
import { createBackups } from './backup/pack.ts';
import { firstBytes } from './body.ts';
import { describeDisks, exportLayer } from './bundles/pack.ts';
import { importDisks } from './bundles/unpack.ts';
import { capacityIn, loadNow } from './capacity.ts';
import { readBoot, SSH_PORT, sshPortAt, systemAt } from './containers/boot-record.ts';
import { runController } from './containers/controller.ts';
import { idBlockOf, releaseIdBlock } from './id-blocks.ts';
import type { Catalog } from './images/catalog.ts';
import { importOciImage } from './images/oci.ts';
import { kindOf, KINDS } from './kinds.ts';
import type { Layout, RangePlace, SystemPlace } from './layout.ts';
import { clearRunning } from './leftovers.ts';
import { isAlive } from './linux/processes.ts';
import type { WithLocks } from './locks.ts';
import { dial } from './network/dial.ts';
import { isOpenToNeighbours } from './network/neighbour.ts';
import { ensureRouter, healthyVersion, readRouter } from './network/router.ts';
import type { CallName, DaemonEvent, Input, Result, SeenSystem, System, UpgradedCall } from './protocol.ts';
import { isStarved } from './starvation.ts';
import { isPausedForSpace } from './storage/disk-guard.ts';
import { needsNewImage, readSystem } from './storage/disk.ts';
import { type LayerStore, removeTree } from './storage/layers.ts';
import type { SavedDisks } from './storage/saved-disks.ts';
import { spaceIn } from './storage/space.ts';
import { usageOf } from './usage.ts';
import type { Accelerator } from './vms/accelerator.ts';
import { importMachine } from './vms/import.ts';
import { openScreen } from './vms/lifecycle.ts';
import { unclaimedMemory } from './vms/memory.ts';
import { ensureVpn, stopVpn, vpnSessionsOf, vpnVersionOf } from './vpn/server.ts';

export interface Caller {
  signal: AbortSignal;
  emit: (event: DaemonEvent) => void;
  log: (line: string) => void;
  /** What the caller uploads. */
  body: Readable;
  /** Sends a download's next bytes, and resolves once the caller can take more. */
  send: (chunk: Buffer) => Promise<void>;
}

export type Calls = {
  [Name in Exclude<CallName, UpgradedCall>]: (
    input: Input<Name>,
    caller: Caller,
  ) => Promise<Result<Name>> | Result<Name>;
} & { [Name in UpgradedCall]: (input: Input<Name>, caller: Caller) => Promise<Socket> };

interface Parts {
  layout: Layout;
  withLocks: WithLocks;
  layers: LayerStore;
  catalog: Catalog;
  savedDisks: SavedDisks;
  accelerator: Accelerator;
  watch: Calls['watch'];
  /** Collects layers soon. Nobody waits for that. */
  tidy: () => void;
}

function see(system: SystemPlace): [string, SeenSystem][] {
  const [record, boot] = [readSystem(system), readBoot(system)];
  if (!record) return [];
  const running = isAlive(boot?.process);
  const poweredOff = !running && boot !== undefined && KINDS[record.spec.kind].wasPoweredOff(system, boot);
  const { version } = running && boot ? boot.spec : record.spec;
  const paused = running && isPausedForSpace(system);
  return [[system.id, { running, poweredOff, paused, version, bootVersion: boot?.spec.bootVersion }]];
}

export function createCalls({
  layout,
  withLocks,
  layers,
  catalog,
  savedDisks,
  accelerator,
  watch,
  tidy,
}: Parts): Calls {
  // Beyond a few at a time, starts only slow each other and everything else.
  const heavy = pLimit(4 * availableParallelism());
  const controllers = pLimit(4 * availableParallelism());
  const keeper = createKeeper(layout, layers, savedDisks);
  const backups = createBackups({ layout, withLocks, layers, savedDisks, keeper });

  /** Runs `work` in the system's turn, unless the caller has left by then. */
  function onSystem<T>(
    { rangeId, systemId }: { rangeId: string; systemId: string },
    signal: AbortSignal,
    work: (range: RangePlace, system: SystemPlace) => Promise<T>,
  ) {
    return withLocks([`${rangeId}/${systemId}`], () => {
      signal.throwIfAborted();
      const range = layout.range(rangeId);
      return work(range, range.system(systemId));
    });
  }

  function sourceOf({ savedDiskId, imageId }: System) {
    const source = savedDiskId ? savedDisks.read(savedDiskId) : catalog.manifestOf(imageId);
    if (!source) throw new Error('The disk that this system starts from is no longer on this host');
    return { layers: source.layers, boot: source.boot };
  }

  return {
    watch,

    headroom: () => ({
      memory: unclaimedMemory(),
      disk: spaceIn(layout.state).spare,
    }),

    capacity: () =>
      capacityIn(layout.state, { memory: unclaimedMemory(), disk: spaceIn(layout.state).spare }),

    load: loadNow,

    isStarved({ rangeId, address }) {
      const system = systemAt(layout.range(rangeId), address);
      return system ? isStarved(system) : false;
    },

    usage: ({ rangeId }) => usageOf(layout.range(rangeId)),

    observe({ rangeId }) {
      const range = layout.range(rangeId);
      return {
        networkVersion: healthyVersion(readRouter(range)),
        vpnVersion: vpnVersionOf(range),
        systems: Object.fromEntries(range.systemIds().map(range.system).flatMap(see)),
      };
    },

    ensureNetwork: ({ rangeId, network }, { signal, log }) =>
      withLocks([`${rangeId}/network`], async () => {
        signal.throwIfAborted();
        const range = layout.range(rangeId);
        if (!network.adminBox.on) await stopVpn(range);
        await heavy(() => ensureRouter(range, network, log));
        // Its systems are about to need this.
        if (network.active) await idBlockOf(range);
      }),

    ensureVpn: ({ rangeId, vpn, listen }, { signal }) =>
      withLocks([`${rangeId}/network`], () => {
        signal.throwIfAborted();
        return ensureVpn(layout.range(rangeId), vpn, listen);
      }),

    stopVpn: ({ rangeId }) => withLocks([`${rangeId}/network`], () => stopVpn(layout.range(rangeId))),

    vpnSessions: ({ rangeId }) =>
      withLocks([`${rangeId}/network`], () => vpnSessionsOf(layout.range(rangeId))),

    ensureSystem: ({ rangeId, system: spec }, { signal, log }) =>
      onSystem({ rangeId, systemId: spec.id }, signal, async (range, system) => {
        const [before, boot] = [readSystem(system), readBoot(system)];
        const running = boot !== undefined && isAlive(boot.process);
        if (running && boot.spec.bootVersion !== spec.bootVersion)
          throw new Error('That change needs the system stopped');

        if (needsNewImage(system, before, spec)) {
          if (!spec.savedDiskId) await catalog.awaitImage(spec.imageId, signal, log);
          if (before) await kindOf(system).stop(system, false, signal, log);
          log(
            `${spec.diskGb} GB disk from ${spec.savedDiskId ? 'a saved disk' : `the image ${spec.imageId}`}`,
          );
        }
        const replaced = before !== undefined && before.spec.diskGeneration !== spec.diskGeneration;
        if (replaced) keeper.keepSystem(system);
        await heavy(() => KINDS[spec.kind].ensureDisk(layers, system, spec, () => sourceOf(spec), log));
        if (replaced) tidy();
        if (running && !(await KINDS[spec.kind].update(range, system, boot, spec))) {
          log('The system did not take the change. It will at its next boot');
        }
      }),

    startSystem: (input, { signal, log }) =>
      onSystem(input, signal, async (range, system) => {
        await heavy(() => kindOf(system).start(range, system, { layers, catalog, accelerator }, log));
        log('Started. Waiting for DHCP and SSH');
      }),

    awaitSystem({ rangeId, systemId }, { signal, log }) {
      const range = layout.range(rangeId);
      const system = range.system(systemId);
      return kindOf(system).awaitUp(range, system, signal, log);
    },

    stopSystem: (input, { signal, log }) =>
      onSystem(input, signal, (_range, system) => kindOf(system).stop(system, input.graceful, signal, log)),

    removeSystem: (input, { signal }) =>
      onSystem(input, signal, async (_range, system) => {
        await clearRunning(system);
        keeper.keepSystem(system);
        await removeTree(system.state);
        tidy();
      }),

    removeRange: ({ rangeId }) =>
      withLocks([rangeId], async () => {
        const range = layout.range(rangeId);
        await heavy(() => clearRunning(range));
        await releaseIdBlock(range);
        for (const systemId of range.systemIds()) keeper.keepSystem(range.system(systemId));
        await removeTree(range.state);
        tidy();
      }),

    saveDisks({ rangeId, disks }, { signal, log }) {
      const wanted = disks.map(({ systemId, ...disk }) => ({
        system: layout.range(rangeId).system(systemId),
        ...disk,
      }));
      const names = disks.flatMap(({ systemId, diskId }) => [`${rangeId}/${systemId}`, diskId]);
      return withLocks(names, () => savedDisks.save(wanted, signal, log));
    },

    removeDisks: ({ diskIds }) =>
      withLocks(diskIds, () => {
        keeper.keepSavedDisks(diskIds);
        return savedDisks.remove(diskIds);
      }),

    describeDisks: ({ diskIds }) => describeDisks(savedDisks, diskIds),

    exportLayer: (input, { signal, send }) => exportLayer(layers, savedDisks, { ...input, signal, send }),

    importDisks(input, { body, signal, log }) {
      const place = layout.range(input.diskIds[0] ?? '');
      return withLocks([...input.diskIds, 'import-disks'], () =>
        importDisks(layers, savedDisks, { ...input, body, place, signal, log }),
      );
    },

    keepForBackup: (_input, caller) => backups.keep(caller).finally(tidy),
    packBackup: backups.pack,

    importImage: ({ diskId, size }, { body, signal, log }) =>
      withLocks([diskId, 'import'], () =>
        importOciImage(layers, savedDisks, {
          diskId,
          size,
          archive: body,
          place: layout.range(diskId),
          signal,
          log,
        }),
      ),

    importMachine: (input, { body, signal, log }) =>
      withLocks([input.diskId, 'import-machine'], () =>
        importMachine(layers, savedDisks, { ...input, body, place: layout.range(input.diskId), signal, log }),
      ),

    openScreen: ({ rangeId, systemId }) => openScreen(layout.range(rangeId).system(systemId)),

    async runPlaybook({ rangeId, jobId, size, ...job }, { body, signal, log }) {
      const input = await buffer(firstBytes(body, size));
      // Only a stream that is read tells when the caller has left.
      body.resume();
      await catalog.awaitImage('ansible', signal, log);
      const [range, place] = [layout.range(rangeId), layout.range(jobId)];
      return controllers(() => {
        const image = catalog.manifestOf('ansible')?.layers ?? [];
        return runController(layers, { ...job, range, place, image, input, signal, log });
      });
    },

    isOpenToNeighbours({ rangeId, address, port }) {
      const range = layout.range(rangeId);
      return isOpenToNeighbours(range, address, port === SSH_PORT ? sshPortAt(range, address) : port);
    },

    dial({ rangeId, address, port }) {
      const range = layout.range(rangeId);
      return dial(range, address, port === SSH_PORT ? sshPortAt(range, address) : port);
    },
  };
}
