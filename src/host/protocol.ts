// What the server may ask of the root daemon: validated plain data, never a path or a command.
import { createHash } from 'node:crypto';
import { existsSync, realpathSync } from 'node:fs';
import { z } from 'zod';
import { diskSet, type DiskSet, MAX_DISKS, MAX_LAYERS } from '../contract/exchange/bundles/disks.ts';
import type { HostCheck } from '../contract/hosts/hosting.ts';
import type { Capacity } from '../contract/installation/operator/status.ts';
import { firewallRule } from '../contract/ranges/network/rules.ts';
import { isDomain, isHostname } from '../contract/ranges/network/validation.ts';
import type { Image } from '../contract/ranges/systems/entities.ts';
import { hardware, type Hardware, systemKind } from '../contract/ranges/systems/virtual-machines.ts';
import { type VpnSession, vpnSpec } from '../contract/ranges/vpn/spec.ts';
import { MEGABYTE } from '../contract/units.ts';

export const RUN_ROOT = '/run/tiltyard';
export const MAX_MESSAGE_BYTES = 4 * 1024 * 1024;

/** Both ends send it, and refuse another. Raise it with any change to a call. */
export const PROTOCOL_VERSION = '2';
export const VERSION_HEADER = 'tiltyard-protocol';
export const OUTCOME_TRAILER = 'tiltyard-outcome';
export const OTHER_VERSION =
  'The host daemon is of another version of Tiltyard. Restart both from the same one';

/** Marks all that an installation has running. It follows the data folder, so a copy of one is another. */
export function labelOf(dataFolder: string) {
  const path = existsSync(dataFolder) ? realpathSync(dataFolder) : dataFolder;
  return createHash('sha256').update(path).digest('hex').slice(0, 10);
}

export const socketPathOf = (label: string) => `${RUN_ROOT}/${label}/daemon.sock`;

/** Ids become file and cgroup names. */
const id = z.string().regex(/^[a-z]{1,8}-[\da-f]{12,32}$/);
const version = z.string().regex(/^\w{1,64}$/);
const domain = z.string().refine((text) => text === '' || isDomain(text));
const hostname = z.string().refine(isHostname);
const dnsServers = z.array(z.ipv4()).max(4);
const rules = z.array(firewallRule).max(1000);

const networkSpec = z.object({
  version,
  active: z.boolean(),
  cidr: z.cidrv4(),
  subnets: z.array(z.object({ id, cidr: z.cidrv4(), inbound: rules, outbound: rules })).max(256),
  domain,
  dnsServers,
  egress: z
    .object({ allowed: z.array(z.cidrv4()).max(1000), blocked: z.array(z.cidrv4()).max(1000) })
    .nullable(),
  adminBox: z.object({ address: z.ipv4(), on: z.boolean() }),
  hosts: z.array(z.object({ hostname, addresses: z.array(z.ipv4()).min(1).max(2) })),
});
export type Network = z.output<typeof networkSpec>;

const systemSpec = z.object({
  id,
  version,
  bootVersion: version,
  kind: systemKind,
  imageId: z.string().regex(/^[a-z][\da-z-]{0,63}$/),
  savedDiskId: id.nullable(),
  diskGeneration: z.int().min(0),
  diskGb: z.int().min(1).max(300),
  ramGb: z.number().min(0.05).max(4096),
  vcpu: z.int().min(1).max(1024),
  kernelAccess: z.boolean(),
  hostname,
  domain,
  dnsServers,
  interfaces: z
    .array(z.object({ subnetId: id, address: z.ipv4() }))
    .min(1)
    .max(2),
  authorizedKey: z.string().max(4096),
  hostKey: z.string().max(8192),
  ownsSavedDisk: z.boolean().optional(),
  login: z.object({ username: z.string().max(255), password: z.string().max(1024) }).optional(),
});
export type System = z.output<typeof systemSpec>;

const inRange = z.object({ rangeId: id });
const inSystem = inRange.extend({ systemId: id });

/** `hasDisk` says that its disk was made, so that to find none is a loss. */
const inventoriedSystem = z.object({ id, diskGeneration: z.int().min(0), hasDisk: z.boolean() });
export type InventoriedSystem = z.output<typeof inventoriedSystem>;

const backupInventory = z.object({
  backupId: id,
  ranges: z.array(inRange.extend({ systems: z.array(inventoriedSystem) })),
  diskIds: z.array(id),
});

export const inputs = {
  watch: z.object({}),
  headroom: z.object({}),
  capacity: z.object({}),
  load: z.object({}),
  isStarved: inRange.extend({ address: z.ipv4() }),
  usage: inRange,
  observe: inRange,
  ensureNetwork: inRange.extend({ network: networkSpec }),
  ensureVpn: inRange.extend({ vpn: vpnSpec, listen: z.union([z.ipv4(), z.ipv6()]) }),
  stopVpn: inRange,
  vpnSessions: inRange,
  ensureSystem: inRange.extend({ system: systemSpec }),
  startSystem: inSystem,
  awaitSystem: inSystem,
  stopSystem: inSystem.extend({ graceful: z.boolean() }),
  removeSystem: inSystem,
  removeRange: inRange,
  saveDisks: inRange.extend({
    disks: z.array(z.object({ systemId: id, diskId: id, withoutIso: z.boolean().optional() })),
  }),
  removeDisks: z.object({ diskIds: z.array(id) }),
  describeDisks: z.object({ diskIds: z.array(id).max(MAX_DISKS) }),
  /** A download of the packed layer. */
  exportLayer: z.object({ diskIds: z.array(id).max(MAX_DISKS), layer: z.int().min(0) }),
  /** An upload of the packed layers that `sent` lists. */
  importDisks: z.object({
    set: diskSet,
    diskIds: z.array(id).min(1).max(MAX_DISKS),
    sent: z.array(z.object({ layer: z.int().min(0), size: z.int().min(0) })).max(MAX_LAYERS),
  }),
  /** An upload of `size` bytes: an OCI or Docker image archive. */
  importImage: z.object({ diskId: id, size: z.int().min(0) }),
  /** An upload of `size` bytes: a virtual machine's disk, or an ISO. */
  importMachine: z.object({
    diskId: id,
    size: z.int().min(0),
    iso: z.boolean(),
    hardware: hardware.partial(),
  }),
  /** Until the caller hangs up, nothing that is thrown away is lost to the backup that the event `keeping` names. */
  keepForBackup: z.object({}),
  /** A download of that backup's archive. Its progress is logged to the call that keeps. */
  packBackup: backupInventory,
  /** The connection is upgraded, and carries RFB. */
  openScreen: inSystem,
  /** An upload of `size` bytes, for the standard input of a command that runs in a sandbox. */
  runPlaybook: inRange.extend({
    jobId: id.startsWith('job-'),
    command: z.array(z.string()).min(1).max(32),
    size: z
      .int()
      .min(0)
      .max(64 * MEGABYTE),
    timeLimitSeconds: z.int().min(1).max(86_400),
  }),
  isOpenToNeighbours: inRange.extend({ address: z.ipv4(), port: z.int().min(1).max(65_535) }),
  /** The connection is upgraded, and carries the bytes of the TCP connection. */
  dial: inRange.extend({ address: z.ipv4(), port: z.int().min(1).max(65_535) }),
};

export type CallName = keyof typeof inputs;
export type UpgradedCall = 'dial' | 'openScreen';
export type DownloadCall = 'exportLayer' | 'packBackup';
export type PlainCall = Exclude<CallName, UpgradedCall | DownloadCall>;
export type Input<Name extends CallName> = z.output<(typeof inputs)[Name]>;

export interface SeenSystem {
  running: boolean;
  version: string;
  bootVersion: string | undefined;
  poweredOff: boolean;
  paused: boolean;
}

interface Results {
  isOpenToNeighbours: boolean;
  /** Bytes that ranges may still take. */
  headroom: { memory: number; disk: number };
  capacity: Capacity;
  load: { cores: number; tasks: number };
  isStarved: boolean;
  /** Bytes that one range takes now. */
  usage: { memory: number; disk: number };
  vpnSessions: VpnSession[];
  observe: { networkVersion: string | undefined; vpnVersion?: string; systems: Record<string, SeenSystem> };
  awaitSystem: boolean;
  describeDisks: DiskSet;
  importDisks: { diskId: string; bytes: number }[];
  importImage: { bytes: number };
  importMachine: { bytes: number; machine: { leastGb: number; hardware: Hardware } };
  /** The systems whose writable layers could not be copied. */
  packBackup: { failures: { systemId: string; failure: string }[] };
  runPlaybook: { exitCode: number };
  saveDisks: { diskId: string; bytes: number }[];
}

export type Result<Name extends CallName> = Name extends keyof Results ? Results[Name] : void;

export interface HostStatus {
  checks: HostCheck[];
  images: Image[];
  emulates?: boolean;
}

/** `log` comes from any call. `watch` sends `status` and `range`, beginning with the status, and never ends. */
export type DaemonEvent =
  | { type: 'log'; line: string }
  | { type: 'keeping'; backupId: string }
  | { type: 'status'; status: HostStatus }
  | { type: 'range'; rangeId: string };

export type Outcome = { result: unknown } | { error: string; portClosed?: boolean };
export type Reply = { event: DaemonEvent } | Outcome;
