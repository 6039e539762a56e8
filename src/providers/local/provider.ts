import { mkdir, open, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import type { HostCheck } from '../../contract/hosting.ts';
import type { ImageSource, Provider, ProviderEvent, Work } from '../../engine/provider.ts';
import type { CallName, DaemonEvent, HostStatus, Input } from '../../host/protocol.ts';
import { callDaemon, openCall } from './daemon-client.ts';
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

const MB = 2 ** 20;

/** What a system really takes to boot, with some to spare. */
const NEEDED = { memory: 32 * MB, disk: 16 * MB };

const RECONNECT_MS = 200;
const PULL_LIMIT_MINUTES = 60;

interface LocalOptions {
  socketPath: string;
  /** Why the daemon does not answer, for as long as it does not. */
  whyAbsent: () => HostCheck[];
  /** The server's own, for images on their way from a registry. */
  scratchFolder: string;
  privateRegistries: readonly string[];
  /** Without them, ranges have no VPN. */
  vpn?: VpnSettings;
}

/** Ranges on this machine. All the work is the host daemon's; this is the unprivileged end of its socket. */
export function createLocalProvider({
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
      await callDaemon(socketPath, 'watch', {}, { signal, onEvent }).catch(() => {});
      if (status) {
        status = undefined;
        emit({ type: 'hosting' });
      }
      await sleep(RECONNECT_MS, undefined, { ref: false });
    }
  }
  void watch();

  const call = <Name extends CallName>(name: Name, input: Input<Name>, work?: Work, body?: Readable) =>
    callDaemon<Name>(socketPath, name, input, {
      signal: work?.signal,
      body,
      onEvent: (event) => event.type === 'log' && work?.log(event.line),
    });

  const registries = createRegistryClient(privateRegistries);

  async function sending<T>(path: string, send: (size: number, body: Readable) => Promise<T>) {
    await using file = await open(path);
    const { size } = await file.stat();
    const body = file.createReadStream({ autoClose: false, highWaterMark: MB });
    return await send(size, body).finally(() => body.destroy());
  }

  const importArchive = (diskId: string, archive: string, work: Work) =>
    sending(archive, (size, body) => call('importImage', { diskId, size }, work, body));

  function importImage(diskId: string, source: ImageSource, work: Work) {
    if ('reference' in source) return importReference(diskId, source.reference, work);
    if ('archive' in source) return importArchive(diskId, source.archive, work);
    const input = { diskId, iso: 'iso' in source, hardware: source.hardware ?? {} };
    return sending('iso' in source ? source.iso : source.vmDisk, async (size, body) => {
      // The daemon checks too, but its refusal would be lost if it hung up on a file that is still being sent.
      const { disk } = await call('headroom', {});
      if (size > disk) {
        const [needed, spare] = [size, disk].map((bytes) => Math.ceil(bytes / MB));
        throw new Error(`The host's disk is too full: this needs ${needed} MB, and ${spare} MB are spare`);
      }
      return call('importMachine', { ...input, size }, work, body);
    });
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

  const provider: Provider = {
    id: 'local',
    name: 'This machine',
    types: TYPES,
    capabilities: { adminBox: { os: 'Router', type: 'router', hasConsole: false } },

    status: () => ({
      ready: status?.checks.every(({ Status }) => Status !== 'failed') ?? false,
      checks: status?.checks ?? whyAbsent(),
    }),
    images: () => images,

    async shortage(systemCount, options) {
      const headroom = await call('headroom', {});
      // Starting a system is how its files get deleted, so a full disk must not stand in the way.
      const short = (options?.haveDisks ? (['memory'] as const) : (['memory', 'disk'] as const)).find(
        (what) => headroom[what] < NEEDED[what] * Math.max(1, systemCount),
      );
      return (
        short && `this machine is short of ${short}, with ${Math.floor(headroom[short] / MB)} MB to spare`
      );
    },

    footprint: async (rangeId) => ({
      used: await call('usage', { rangeId }),
      spare: await call('headroom', {}),
    }),

    capacity: (signal) => callDaemon(socketPath, 'capacity', {}, { signal }),

    load: () => call('load', {}),
    isStarved: (rangeId, address) => call('isStarved', { rangeId, address }),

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
    checkImageReference: (reference, signal) => registries.check(reference, signal),
    spareDisk: async () => (await call('headroom', {})).disk,
    importImage,
    emulates: () => status?.emulates,
    openScreen: async (rangeId, systemId) =>
      (await openCall(socketPath, 'openScreen', { rangeId, systemId })).connection,
    removeDisks: (diskIds, work) => call('removeDisks', { diskIds }, work),
    diskTransfer: createDiskTransfer(socketPath),
    runPlaybook: (rangeId, { id: jobId, input, ...job }, work) =>
      call('runPlaybook', { ...job, rangeId, jobId, size: input.length }, work, Readable.from([input])),
    dial: async (rangeId, address, port) =>
      (await openCall(socketPath, 'dial', { rangeId, address, port })).connection,
    isOpenToNeighbours: (rangeId, address, port) => call('isOpenToNeighbours', { rangeId, address, port }),
    vpn: vpn && createLocalVpn(socketPath, vpn),
  };

  return { provider, connected: () => status !== undefined, close: () => closing.abort() };
}
