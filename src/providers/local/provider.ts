import { mkdir, open, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import type { HostCheck } from '../../contract/hosts/hosting.ts';
import { MEGABYTE } from '../../contract/units.ts';
import type { ImageSource, Provider, ProviderEvent, Work } from '../../engine/provider.ts';
import type { DaemonEvent, HostStatus, Input, PlainCall } from '../../host/protocol.ts';
import { callDaemon, connectThroughDaemon, OtherVersionError } from './daemon-client.ts';
import { createDiskTransfer } from './disk-transfer.ts';
import { createRegistryClient } from './registry.ts';
import { createLocalVpn, type VpnSettings } from './vpn.ts';

/** RAM is a ceiling: a system takes only what it uses. */
const TYPES = [
  { Id: 'small', vCPU: 1, RAM: 1 },
  { Id: 'medium', vCPU: 2, RAM: 2 },
  { Id: 'large', vCPU: 2, RAM: 4 },
  { Id: 'xlarge', vCPU: 4, RAM: 8 },
];

/** What a system really takes to boot, with some to spare. */
const NEEDED = { memory: 32 * MEGABYTE, disk: 16 * MEGABYTE };

const RECONNECT_MS = 200;
const PULL_LIMIT_MINUTES = 60;

const CAPABILITIES = {
  Containers: true,
  Imports: true,
  Amis: false,
  SavesAtOnce: true,
  InBackup: true,
  Billed: false,
};

interface LocalOptions {
  id: string;
  name: string;
  socketPath: string;
  /** Why the daemon does not answer, for as long as it does not. */
  whyAbsent: () => HostCheck[];
  /** The server's own, for images on their way from a registry. */
  scratchFolder: string;
  privateRegistries: readonly string[];
  vpn: VpnSettings;
}

/** Ranges on this machine. All the work is the host daemon's; this is the unprivileged end of its socket. */
export function createLocalProvider({
  id,
  name: hostName,
  socketPath,
  whyAbsent,
  scratchFolder,
  privateRegistries,
  vpn,
}: LocalOptions) {
  const listeners = new Set<(event: ProviderEvent) => void>();
  const emit = (event: ProviderEvent) => listeners.forEach((listener) => listener(event));
  const closing = new AbortController();
  let status: HostStatus | undefined;
  let refusal: string | undefined;
  let images: HostStatus['images'] = [];

  function onEvent(event: DaemonEvent) {
    if (event.type === 'range') emit(event);
    if (event.type !== 'status') return;
    const wasAway = status === undefined;
    status = event.status;
    images = status.images;
    emit({ type: 'hosting' });
    if (wasAway) emit({ type: 'reconnected' });
  }

  async function watch({ signal } = closing) {
    while (!signal.aborted) {
      // It ends only when the daemon does, and then the only thing to do is to try again.
      await callDaemon(socketPath, 'watch', {}, { signal, onEvent }).catch((error: unknown) => {
        refusal = error instanceof OtherVersionError ? error.message : undefined;
      });
      if (status) {
        status = undefined;
        emit({ type: 'hosting' });
      }
      await sleep(RECONNECT_MS, undefined, { ref: false });
    }
  }
  void watch();

  const call = <Name extends PlainCall>(name: Name, input: Input<Name>, work?: Work, upload?: Readable) =>
    callDaemon<Name>(socketPath, name, input, {
      signal: work?.signal,
      upload,
      onEvent: (event) => event.type === 'log' && work?.log(event.line),
    });

  const registries = createRegistryClient(privateRegistries);

  async function sending<T>(path: string, send: (size: number, body: Readable) => Promise<T>) {
    await using file = await open(path);
    const { size } = await file.stat();
    const body = file.createReadStream({ autoClose: false, highWaterMark: MEGABYTE });
    return await send(size, body).finally(() => body.destroy());
  }

  const importArchive = (diskId: string, archive: string, work: Work) =>
    sending(archive, (size, body) => call('importImage', { diskId, size }, work, body));

  function importImage(diskId: string, source: ImageSource, work: Work) {
    if ('reference' in source) return importReference(diskId, source.reference, work);
    if ('archive' in source) return importArchive(diskId, source.archive, work);
    const input = { diskId, iso: 'iso' in source, hardware: source.hardware ?? {} };
    return sending('iso' in source ? source.iso : source.vmDisk, (size, body) =>
      call('importMachine', { ...input, size }, work, body),
    );
  }

  /** A registry decides how much it sends, and for how long. */
  async function whileThereIsRoom(aborted: AbortSignal, download: (signal: AbortSignal) => Promise<void>) {
    const stop = new AbortController();
    const deadline = Date.now() + PULL_LIMIT_MINUTES * 60_000;
    const look = async () => {
      if (Date.now() > deadline)
        throw new Error(`The download was stopped after ${PULL_LIMIT_MINUTES} minutes`);
      if ((await call('headroom', {})).disk === 0)
        throw new Error("The host's disk is too full for this image");
    };
    const timer = setInterval(() => void look().catch((error: unknown) => stop.abort(error)), 500);
    try {
      await download(AbortSignal.any([aborted, stop.signal]));
    } catch (error) {
      throw stop.signal.aborted ? stop.signal.reason : error;
    } finally {
      clearInterval(timer);
    }
  }

  async function importReference(diskId: string, reference: string, work: Work) {
    const folder = join(scratchFolder, diskId);
    const clear = () => rm(folder, { recursive: true, force: true });
    await clear();
    await mkdir(folder, { recursive: true });
    try {
      await whileThereIsRoom(work.signal, (signal) =>
        registries.pull(reference, join(folder, 'image.tar'), { signal, onLine: work.log }),
      );
      return await importArchive(diskId, join(folder, 'image.tar'), work);
    } finally {
      await clear();
    }
  }

  const provider = {
    id,
    name: hostName,
    kind: 'machine',
    types: TYPES,
    capabilities: CAPABILITIES,
    adminBox: { os: 'Router', type: 'router', hasConsole: false },

    status: () => ({
      ready: status?.checks.every(({ Status }) => Status !== 'failed') ?? false,
      checks:
        status?.checks ??
        (refusal ? [{ Name: 'Host daemon', Status: 'failed', Detail: refusal }] : whyAbsent()),
    }),
    images: () => images,

    machine: {
      async shortage(systemCount, options) {
        const headroom = await call('headroom', {});
        // Starting a system is how its files get deleted, so a full disk must not stand in the way.
        const short = (options?.haveDisks ? (['memory'] as const) : (['memory', 'disk'] as const)).find(
          (what) => headroom[what] < NEEDED[what] * Math.max(1, systemCount),
        );
        return (
          short &&
          `this machine is short of ${short}, with ${Math.floor(headroom[short] / MEGABYTE)} MB to spare`
        );
      },

      footprint: async (rangeId) => ({
        used: await call('usage', { rangeId }),
        spare: await call('headroom', {}),
      }),

      capacity: (signal) => callDaemon(socketPath, 'capacity', {}, { signal }),

      load: () => call('load', {}),
      isStarved: (rangeId, address) => call('isStarved', { rangeId, address }),
      isOpenToNeighbours: (rangeId, address, port) => call('isOpenToNeighbours', { rangeId, address, port }),
      spareDisk: async () => (await call('headroom', {})).disk,
    },

    subscribe(listener) {
      listeners.add(listener);
      return () => void listeners.delete(listener);
    },

    observe: (rangeId) => call('observe', { rangeId }),
    ensureNetwork: (rangeId, network, work) => call('ensureNetwork', { rangeId, network }, work),
    ensureSystem: (rangeId, system, work) => call('ensureSystem', { rangeId, system }, work),
    startSystem: (rangeId, systemId, work) => call('startSystem', { rangeId, systemId }, work),
    awaitSystem: (rangeId, systemId, work) => call('awaitSystem', { rangeId, systemId }, work),
    stopSystem: (rangeId, systemId, { graceful }, work) =>
      call('stopSystem', { rangeId, systemId, graceful }, work),
    removeSystem: (rangeId, systemId, work) => call('removeSystem', { rangeId, systemId }, work),
    removeRange: (rangeId, work) => call('removeRange', { rangeId }, work),
    saveDisks: (rangeId, disks, work) => call('saveDisks', { rangeId, disks }, work),
    removeDisks: (diskIds, work) => call('removeDisks', { diskIds }, work),
    imports: {
      checkImageReference: (reference, signal) => registries.check(reference, signal),
      importImage,
      diskTransfer: createDiskTransfer(socketPath),
    },
    screens: {
      emulates: () => status?.emulates,
      openScreen: (rangeId, systemId) =>
        connectThroughDaemon(socketPath, 'openScreen', { rangeId, systemId }),
    },
    runPlaybook: (rangeId, { id: jobId, input, ...job }, work) =>
      call('runPlaybook', { ...job, rangeId, jobId, size: input.length }, work, Readable.from([input])),
    dial: (rangeId, address, port) => connectThroughDaemon(socketPath, 'dial', { rangeId, address, port }),
    vpn: createLocalVpn(socketPath, vpn),
  } satisfies Provider;

  return { provider, connected: () => status !== undefined, close: () => closing.abort() };
}
