import type { Duplex } from 'node:stream';
import { ApiError } from '../contract/errors.ts';
import type { HostCapabilities, HostCheck, HostKind } from '../contract/hosts/hosting.ts';
import type { Capacity } from '../contract/installation/operator/status.ts';
import type { FirewallRule } from '../contract/ranges/network/rules.ts';
import type { Image, SystemType } from '../contract/ranges/systems/entities.ts';
import type { Hardware, SystemKind } from '../contract/ranges/systems/virtual-machines.ts';
import type { VpnSession, VpnSpec } from '../contract/ranges/vpn/spec.ts';
import type { DiskTransfer } from './disk-transfer.ts';

export interface NetworkSpec {
  /** Changes when anything below does. The provider keeps it and reports it back. */
  version: string;
  /** False while every system is off. A provider may then release what an idle network holds. */
  active: boolean;
  cidr: string;
  subnets: { id: string; cidr: string; inbound: FirewallRule[]; outbound: FirewallRule[] }[];
  domain: string;
  /** Empty for the range's own resolver. */
  dnsServers: string[];
  /** Null for no way out. Beyond the usual guards, `blocked` is closed and `allowed` is opened. */
  egress: { allowed: string[]; blocked: string[] } | null;
  adminBox: { address: string; on: boolean };
  /** A system's first address is the one that its name resolves to. */
  hosts: { hostname: string; addresses: string[] }[];
}

export interface SystemSpec {
  id: string;
  /** Changes when anything below does. */
  version: string;
  /** Changes when something does that only a fresh boot can apply. */
  bootVersion: string;
  kind: SystemKind;
  imageId: string;
  /** What the disk starts as, when not as the image. */
  savedDiskId: string | null;
  /** That disk is a snapshot of this very virtual machine. One that starts from any other gets a TPM of its own. */
  ownsSavedDisk?: boolean;
  /** A new generation throws the disk away and starts it again. */
  diskGeneration: number;
  diskGb: number;
  type: string;
  ramGb: number;
  vcpu: number;
  /** Opens the parts of a shared kernel that are closed by default. */
  kernelAccess: boolean;
  hostname: string;
  domain: string;
  dnsServers: string[];
  interfaces: { subnetId: string; address: string }[];
  /** The range's public key, which signs in as root. */
  authorizedKey: string;
  /** The private SSH host key. We make it, so we can pin it. */
  hostKey: string;
  /** The console's account, for a virtual machine that can be told its password. */
  login?: { username: string; password: string };
}

export interface ObservedSystem {
  running: boolean;
  /** Of the spec last ensured. */
  version: string;
  /** Of the spec last booted. */
  bootVersion: string | undefined;
  /** It stopped because someone inside asked it to, rather than for a reboot or by a crash. */
  poweredOff: boolean;
  /** It was filling the host's disk, and stands still until there is room or it is restarted. */
  paused?: boolean;
}

export interface ObservedRange {
  /** Absent when the network is missing or damaged. */
  networkVersion: string | undefined;
  /** Absent unless the VPN server is running. */
  vpnVersion?: string;
  systems: Record<string, ObservedSystem>;
  /** A system's disk cannot be made before its subnet. */
  disksNeedNetwork?: boolean;
  /** Present where others can terminate instances. A system that is missing there has lost its disk. */
  terminations?: { adminBoxGone: boolean };
}

/** Given to every step. An aborted step should return soon; it need not undo anything. */
export interface Work {
  signal: AbortSignal;
  log: (line: string) => void;
}

/** An OpenVPN server for each range, on its admin box. `contract/ranges/vpn/` writes its files and reads its status. */
export interface VpnService {
  /** The UDP port that a range is to keep for good. `taken` are those of this provider's other ranges. */
  choosePort(taken: ReadonlySet<number>): Promise<number>;
  /** The name or address that clients connect to. It goes into their files, so it must last as the range does. */
  hostOf(rangeId: string): Promise<string>;
  /**
   * Null stops the server. Otherwise the network is up and the admin box is on. A client that is no longer
   * listed is disconnected before this returns, and the others stay. If it throws, no server is left running.
   */
  ensure(rangeId: string, vpn: VpnSpec | null, work: Work): Promise<void>;
  /** Empty while no server runs. */
  sessions(rangeId: string): Promise<VpnSession[]>;
}

/** One run of Ansible, ready to go. `playbook-job.ts` makes it, and a provider need not look inside. */
export interface PlaybookJob {
  id: string;
  /** It needs `sh`, coreutils, `setsid`, `tar`, `gzip`, `ssh` and `ansible-playbook`, and cleans up after itself. */
  command: string[];
  /** For the command's standard input, which must then be left open: the job takes its end as the order to stop. */
  input: Buffer;
  /** The command keeps to this itself. It is here so that a provider can end one that does not. */
  timeLimitSeconds: number;
}

/** Something that a provider has made for this installation, and what it was made for. */
export interface Holding {
  /** In the provider's own words, such as `instance` or `Elastic IP`. */
  kind: string;
  id: string;
  rangeId?: string;
  systemId?: string;
  diskId?: string;
}

/** Each string but `reference` is the path of a file that the server can read. */
export type ImageSource =
  /** An OCI image in a registry. */
  | { reference: string }
  /** A `docker save` or OCI archive. */
  | { archive: string }
  /** qcow2, raw, VMDK, VHDX or OVA, told apart by content. Hardware that is left out is guessed. */
  | { vmDisk: string; hardware?: Partial<Hardware> }
  /** Makes a blank disk, with this in its drive. */
  | { iso: string; hardware?: Partial<Hardware> };

export interface ImportedImage {
  bytes: number;
  /** For a virtual machine: the least disk that a system needs, and the hardware that it will get. */
  machine?: { leastGb: number; hardware: Hardware };
}

export type ProviderEvent =
  | { type: 'hosting' }
  | { type: 'reconnected' }
  | { type: 'range'; rangeId: string };

/** Of a host whose ranges share its memory, disk and processors. */
export interface SharedMachine {
  /** Why this many more systems would not fit, if they would not. Those that `haveDisks` are only being started. */
  shortage(systemCount: number, options?: { haveDisks: boolean }): Promise<string | undefined>;
  /** The bytes that a running range really takes, and those left for others. */
  footprint(rangeId: string): Promise<Record<'used' | 'spare', { memory: number; disk: number }>>;
  /** How full the host is, for its operator. */
  capacity(signal: AbortSignal): Promise<Capacity>;
  /** The bytes left for images and disks. */
  spareDisk(): Promise<number>;
  /** How many tasks want the host's processors or disk at this instant. */
  load(): Promise<{ cores: number; tasks: number }>;
  /** Whether the system at this address is slow because the host is busy. Time limits then wait for it. */
  isStarved(rangeId: string, address: string): Promise<boolean>;
  /** Whether a port takes a connection from an unused address of its own subnet. */
  isOpenToNeighbours(rangeId: string, address: string, port: number): Promise<boolean>;
}

/** Of a host that is an account with quotas and a bill. */
interface CloudAccount {
  /** Which quota these new ranges and systems would pass, and how to raise it. `vcpu` leaves out admin boxes. */
  overQuota(demand: { ranges: number; vcpu: number }): Promise<string | undefined>;
  /** All that it has made, wanted or not. `removeRange`, `removeSystem` and `removeDisks` remove it by its owner. */
  holdings(): Promise<Holding[]>;
  /** The password that a Windows system gave its Administrator. Undefined until it has made one. */
  windowsPassword(rangeId: string, systemId: string): Promise<string | undefined>;
}

/** Of a host that takes disks from outside, and gives its own out. */
interface Imports {
  /** Throws, with the reason, unless a registry has this OCI image. */
  checkImageReference(reference: string, signal: AbortSignal): Promise<void>;
  /** Makes a saved disk, and logs its progress. Throws, with the reason, if the source is unfit. */
  importImage(diskId: string, source: ImageSource, work: Work): Promise<ImportedImage>;
  readonly diskTransfer: DiskTransfer;
}

/** Of a host that runs virtual machines itself. */
interface Screens {
  /**
   * A running virtual machine's own screen, from power-on: RFB with no password, shared with other viewers.
   * It lasts through reboots from inside, and ends when the machine stops.
   */
  openScreen(rangeId: string, systemId: string): Promise<Duplex>;
  /** Whether virtual machines run without hardware help. Unknown until the first is needed. */
  emulates(): boolean | undefined;
}

/**
 * A place that hosts ranges. Every verb is safe to repeat, and removing what is already gone succeeds.
 * Providers never touch the database.
 */
export interface Provider {
  readonly id: string;
  readonly name: string;
  readonly types: readonly SystemType[];
  /** Where the types' prices come from, when the operator did not set them. */
  readonly priceNote?: string;
  readonly kind: HostKind;
  readonly capabilities: HostCapabilities;
  /** What the admin box is here. */
  readonly adminBox: { os: string; type: string; hasConsole: boolean };

  // A host has each of these groups whole, or not at all.
  readonly machine?: SharedMachine;
  readonly account?: CloudAccount;
  readonly imports?: Imports;
  readonly screens?: Screens;
  readonly vpn: VpnService;

  status(): { ready: boolean; checks: HostCheck[] };
  images(): readonly Image[];
  /** Things that happen unasked: a system that dies, an image that gets ready. */
  subscribe(listener: (event: ProviderEvent) => void): () => void;

  observe(rangeId: string): Promise<ObservedRange>;
  ensureNetwork(rangeId: string, network: NetworkSpec, work: Work): Promise<void>;
  /** Makes the disk and records the spec. A running system takes what it can live; the rest needs it stopped. */
  ensureSystem(rangeId: string, system: SystemSpec, work: Work): Promise<void>;
  startSystem(rangeId: string, systemId: string, work: Work): Promise<void>;
  /** Whether it came to answer in reasonable time. Throws if it dies first. */
  awaitSystem(rangeId: string, systemId: string, work: Work): Promise<boolean>;
  stopSystem(rangeId: string, systemId: string, options: { graceful: boolean }, work: Work): Promise<void>;
  removeSystem(rangeId: string, systemId: string, work: Work): Promise<void>;
  removeRange(rangeId: string, work: Work): Promise<void>;

  /**
   * Saves systems' disks as they are at one instant, all or none, under ids that the caller chose.
   * A saved disk stands alone: it outlives its system, its range and the disk that it grew from.
   * `bytes` is what the saving added to the host's storage.
   */
  saveDisks(
    rangeId: string,
    disks: { systemId: string; diskId: string; withoutIso?: boolean }[],
    work: Work,
  ): Promise<{ diskId: string; bytes: number }[]>;
  /** Systems that were already made from these disks are not affected. */
  removeDisks(diskIds: string[], work: Work): Promise<void>;

  /**
   * A TCP connection from the admin box, which no firewall rule applies to. A port that refuses it, or is silent for
   * 10 seconds, throws `PortClosedError`, and nothing else does: checks count that against a team.
   */
  dial(rangeId: string, address: string, port: number): Promise<Duplex>;

  /**
   * Runs the job on a controller that reaches every system's SSH as the admin box does, and is neither the
   * server nor a host. Each line of output goes to `work.log`. Unlike the other verbs, it is never repeated.
   */
  runPlaybook(rangeId: string, job: PlaybookJob, work: Work): Promise<{ exitCode: number }>;
}

/** The host cannot be reached now. That says nothing about its machines, so work waits instead of failing. */
export class HostUnavailableError extends Error {}

const WHAT_IT_CANNOT = {
  imports: 'take container images or disks from outside',
  screens: "show a virtual machine's own screen",
};

/** The host lacks a capability. Unlike a failure, trying again changes nothing. */
class NotSupportedError extends ApiError {
  constructor({ name }: Pick<Provider, 'name'>, group: keyof typeof WHAT_IT_CANNOT) {
    super('not_supported', `${name} cannot ${WHAT_IT_CANNOT[group]}`);
  }
}

export function capabilityOf<Group extends keyof typeof WHAT_IT_CANNOT>(provider: Provider, group: Group) {
  const capability = provider[group];
  if (!capability) throw new NotSupportedError(provider, group);
  return capability;
}
