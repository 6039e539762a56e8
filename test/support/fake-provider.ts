import { once } from 'node:events';
import { connect } from 'node:net';
import { Duplex } from 'node:stream';
import { COMMON_HARDWARE } from '../../src/contract/ranges/systems/virtual-machines.ts';
import type { VpnSession, VpnSpec } from '../../src/contract/ranges/vpn/spec.ts';
import type { DiskTransfer } from '../../src/engine/disk-transfer.ts';
import {
  HostUnavailableError,
  type ImageSource,
  type NetworkSpec,
  type ObservedSystem,
  type PlaybookJob,
  type Provider,
  type ProviderEvent,
  type SystemSpec,
  type VpnService,
  type Work,
} from '../../src/engine/provider.ts';
import { PortClosedError } from '../../src/os/errors.ts';
import { fakeDiskTransfer } from './fake-disk-transfer.ts';

interface FakeRange {
  network?: NetworkSpec;
  vpn?: VpnSpec;
  vpnSessions?: VpnSession[];
  systems: Map<string, ObservedSystem & { spec: SystemSpec }>;
}

export interface FakeCall {
  verb: string;
  rangeId?: string;
  systemId?: string;
  signal?: AbortSignal;
}

const image = (Id: string) => ({
  Id,
  Name: Id,
  Category: 'Linux',
  Kind: Id.endsWith('-vm') ? ('vm' as const) : ('container' as const),
  Description: '',
  DiskSize: 1,
  Pending: false,
});

/**
 * Keeps ranges in memory, for tests of the server's own rules. It runs nothing, and is as strict about the
 * order of calls as a real host. Machines are tested in `test/conformance`.
 */
export class FakeProvider implements Provider {
  id = 'local';
  name = 'This machine';
  types: Provider['types'] = [
    { Id: 'small', vCPU: 1, RAM: 1 },
    { Id: 'medium', vCPU: 2, RAM: 2 },
  ];
  kind: Provider['kind'] = 'machine';
  capabilities = {
    Containers: true,
    Imports: true,
    Amis: false,
    SavesAtOnce: true,
    InBackup: true,
    Billed: false,
  };
  adminBox = { os: 'Router', type: 'router', hasConsole: false };
  // Each group is the fake itself, so that a test can replace any one verb.
  machine: Provider['machine'] = this;
  imports: Provider['imports'] = this;
  screens: Provider['screens'] = this;
  /** It has no address to borrow, so the range's other systems are asked, as on AWS. */
  isOpenToNeighbours = (): any => undefined;

  ranges = new Map<string, FakeRange>();
  disks = new Set<string>();
  calls: FakeCall[] = [];
  /** Runs before every call, and may throw or wait. */
  before?: (call: FakeCall) => unknown;
  short?: string;
  #available = true;
  #listeners = new Set<(event: ProviderEvent) => void>();

  status = () => ({ ready: this.#available, checks: [] });
  images = () => ['debian', 'debian-light', 'attacker', 'desktop'].map(image);
  shortage = async () => this.short;
  footprint = async () => undefined as never;
  capacity = async () => undefined as never;
  load = async () => ({ cores: 1000, tasks: 0 });
  isStarved = async () => false;
  emulates = () => undefined;

  subscribe(listener: (event: ProviderEvent) => void) {
    this.#listeners.add(listener);
    return () => void this.#listeners.delete(listener);
  }

  emit(event: ProviderEvent) {
    for (const listener of this.#listeners) listener(event);
  }

  setAvailable(available: boolean) {
    this.#available = available;
    if (available) this.emit({ type: 'reconnected' });
  }

  /** Makes matching calls wait until they are aborted or released. `reached` resolves at the first. */
  hold(matches: (call: FakeCall) => boolean) {
    const gate = new EventTarget();
    const reached = once(gate, 'reached');
    this.before = (call) => {
      if (!matches(call)) return undefined;
      gate.dispatchEvent(new Event('reached'));
      return once(gate, 'released', { signal: call.signal });
    };
    const release = () => {
      this.before = undefined;
      gate.dispatchEvent(new Event('released'));
    };
    return { reached, release };
  }

  async #enter(call: FakeCall) {
    if (!this.#available) throw new HostUnavailableError('The host is away');
    this.calls.push(call);
    await this.before?.(call);
  }

  #range(rangeId: string) {
    if (!this.ranges.has(rangeId)) this.ranges.set(rangeId, { systems: new Map() });
    return this.ranges.get(rangeId)!;
  }

  system = (rangeId: string, systemId: string) => this.ranges.get(rangeId)?.systems.get(systemId);

  async observe(rangeId: string) {
    await this.#enter({ verb: 'observe', rangeId });
    const range = this.ranges.get(rangeId);
    return structuredClone({
      networkVersion: range?.network?.version,
      vpnVersion: range?.vpn?.version,
      systems: Object.fromEntries(range?.systems ?? []),
    });
  }

  async ensureNetwork(rangeId: string, network: NetworkSpec, { signal }: Work) {
    await this.#enter({ verb: 'ensureNetwork', rangeId, signal });
    this.#range(rangeId).network = network;
  }

  async ensureSystem(rangeId: string, spec: SystemSpec, { signal }: Work) {
    await this.#enter({ verb: 'ensureSystem', rangeId, systemId: spec.id, signal });
    const known = this.system(rangeId, spec.id);
    if (known?.running && known.bootVersion !== spec.bootVersion)
      throw new Error('That change needs the system stopped');
    const newDisk = known?.spec.diskGeneration !== spec.diskGeneration;
    if (newDisk && spec.savedDiskId && !this.disks.has(spec.savedDiskId))
      throw new Error('The saved disk is gone');
    const blank = { running: false, poweredOff: false, bootVersion: undefined };
    this.#range(rangeId).systems.set(spec.id, { ...blank, ...known, spec, version: spec.version });
  }

  async startSystem(rangeId: string, systemId: string, { signal }: Work) {
    await this.#enter({ verb: 'startSystem', rangeId, systemId, signal });
    const system = this.system(rangeId, systemId);
    if (!system || !this.#range(rangeId).network?.active)
      throw new Error('The system or its network is missing');
    Object.assign(system, { running: true, poweredOff: false, bootVersion: system.spec.bootVersion });
  }

  async awaitSystem(rangeId: string, systemId: string, { signal }: Work) {
    await this.#enter({ verb: 'awaitSystem', rangeId, systemId, signal });
    return true;
  }

  async stopSystem(rangeId: string, systemId: string, _options: unknown, { signal }: Work) {
    await this.#enter({ verb: 'stopSystem', rangeId, systemId, signal });
    Object.assign(this.system(rangeId, systemId) ?? {}, { running: false });
  }

  async removeSystem(rangeId: string, systemId: string, { signal }: Work) {
    await this.#enter({ verb: 'removeSystem', rangeId, systemId, signal });
    this.ranges.get(rangeId)?.systems.delete(systemId);
  }

  async removeRange(rangeId: string, { signal }: Work) {
    await this.#enter({ verb: 'removeRange', rangeId, signal });
    this.ranges.delete(rangeId);
  }

  async saveDisks(rangeId: string, disks: { systemId: string; diskId: string }[], { signal }: Work) {
    await this.#enter({ verb: 'saveDisks', rangeId, signal });
    const missing = disks.find(
      ({ systemId, diskId }) => !this.disks.has(diskId) && !this.system(rangeId, systemId),
    );
    if (missing) throw new Error('The system has no disk');
    for (const { diskId } of disks) this.disks.add(diskId);
    return disks.map(({ diskId }) => ({ diskId, bytes: 4096 }));
  }

  async checkImageReference(_reference: string, signal: AbortSignal) {
    await this.#enter({ verb: 'checkImageReference', signal });
  }

  async importImage(diskId: string, source: ImageSource, { signal, log }: Work) {
    log('Converting: 50%');
    await this.#enter({ verb: 'importImage', signal });
    this.disks.add(diskId);
    if ('reference' in source || 'archive' in source) return { bytes: 4096 };
    return { bytes: 4096, machine: { leastGb: 12, hardware: { ...COMMON_HARDWARE, ...source.hardware } } };
  }

  spareDisk = async () => Infinity;

  async openScreen(rangeId: string, systemId: string): Promise<Duplex> {
    await this.#enter({ verb: 'openScreen', rangeId, systemId });
    if (!this.system(rangeId, systemId)?.running) throw new Error('The virtual machine is off');
    // As far as RFB goes before the viewer has its say.
    const screen = new Duplex({ read() {}, write: (_chunk, _encoding, done) => done() });
    screen.push('RFB 003.008\n\u0001\u0001\0\0\0\0');
    return screen;
  }

  async removeDisks(diskIds: string[], { signal }: Work) {
    await this.#enter({ verb: 'removeDisks', signal });
    for (const diskId of diskIds) this.disks.delete(diskId);
  }

  diskTransfer?: DiskTransfer = fakeDiskTransfer(this.disks);

  vpn: VpnService = {
    choosePort: async (taken) => Math.max(1193, ...taken) + 1,
    hostOf: async () => 'vpn.example.test',
    ensure: async (rangeId, vpn, { signal }) => {
      await this.#enter({ verb: 'ensureVpn', rangeId, signal });
      if (vpn && !this.#range(rangeId).network?.adminBox.on) throw new Error('The Admin Box is off');
      this.#range(rangeId).vpn = vpn ?? undefined;
    },
    sessions: async (rangeId) => this.ranges.get(rangeId)?.vpnSessions ?? [],
  };
  /** What every playbook prints and ends with. `TARGET` stands for the system's hostname. */
  ansible = { output: 'TARGET : ok=1', exitCode: 0 };
  playbookJobs: PlaybookJob[] = [];

  async runPlaybook(rangeId: string, job: PlaybookJob, { signal, log }: Work) {
    this.playbookJobs.push(job);
    for (const line of this.ansible.output.split('\n')) log(line.replace('TARGET', job.command.at(-1)!));
    await this.#enter({ verb: 'runPlaybook', rangeId, signal });
    return { exitCode: this.ansible.exitCode };
  }

  /** Ports on loopback that stand in for those of ranges, by `RANGE ADDRESS:PORT`. */
  listening = new Map<string, number>();

  async dial(rangeId: string, address: string, port: number): Promise<Duplex> {
    await this.#enter({ verb: 'dial', rangeId });
    const local = this.listening.get(`${rangeId} ${address}:${port}`);
    if (!local) throw new PortClosedError(`Nothing listens on ${address}:${port}`);
    const connection = connect(local, '127.0.0.1');
    await once(connection, 'connect');
    return connection;
  }
}
