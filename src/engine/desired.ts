import { createHash } from 'node:crypto';
import type { JobStatus } from '../contract/ranges/playbooks/entities.ts';
import type { ScriptResult, ScriptType } from '../contract/ranges/systems/entities.ts';
import type { SystemState } from '../contract/ranges/systems/states.ts';
import type { VpnSpec } from '../contract/ranges/vpn/spec.ts';
import type { NetworkSpec, SystemSpec } from './provider.ts';

/** A range or a system, as of one request. What the engine writes back counts only for that revision. */
export interface Subject {
  id: string;
  revision: number;
  settled: boolean;
  failed: boolean;
  operationId: string;
}

export interface DesiredScript {
  id: string;
  type: ScriptType;
  source: string;
  status: ScriptResult;
  afterSystemIds: string[];
  repeatable: boolean;
}

export interface DesiredPlaybookJob {
  id: string;
  name: string;
  status: JobStatus;
  atLaunch: boolean;
}

export interface DesiredSystem extends Subject {
  rangeId: string;
  name: string;
  adminBox: boolean;
  windows: boolean;
  on: boolean;
  deleted: boolean;
  launched: boolean;
  /** It did not answer after its last boot, and has not since. */
  unreachable: boolean;
  /** The host has made the disk of the present generation, so a system that it lacks has lost that disk. */
  diskMade: boolean;
  state: SystemState;
  spec: SystemSpec;
  hostPublicKey: string;
  script: DesiredScript | undefined;
  /** Oldest first: those that are unfinished, and those that failed its launch. */
  playbookJobs: DesiredPlaybookJob[];
  /** Set while the disk that it starts from is an OCI image that has yet to be pulled. */
  pull?: { diskId: string; reference: string };
}

export type CapturePurpose = 'original' | 'snapshot' | 'template' | 'image';

/** Disks that are to be saved at one instant, under ids that were fixed when they were asked for. */
export interface DesiredCapture {
  id: string;
  purpose: CapturePurpose;
  operationId: string;
  disks: { systemId: string; diskId: string }[];
}

/** A dynamic flag that its system's present disk does not have yet. */
export interface DesiredPlanting {
  flagId: string;
  systemId: string;
  revision: number;
  operationId: string;
}

/** What an event does to a system at a set time: a script or, without one, a playbook. It runs once on a disk. */
export interface DesiredAction {
  id: string;
  systemId: string;
  address: string;
  script?: { type: ScriptType; source: string };
  begun: boolean;
  playbookJobId?: string;
}

export interface DesiredRange extends Subject {
  host: string;
  deleting: boolean;
  networkMade: boolean;
  network: Omit<NetworkSpec, 'version' | 'active'>;
  systems: DesiredSystem[];
  /** Oldest first. */
  captures: DesiredCapture[];
  plantings: DesiredPlanting[];
  /** Those that have not ended, in the order that they fired. */
  actions: DesiredAction[];
  /** Absent while nobody may connect. `failed` says that this very spec did not start a moment ago. */
  vpn?: { spec: VpnSpec; failed: boolean };
  privateKey: string;
  variables: Record<string, string>;
  openOperationIds: string[];
}

/** A short label that changes when the value does. */
export const versionOf = (value: unknown) =>
  createHash('sha256').update(JSON.stringify(value)).digest('hex').slice(0, 16);

/** Labels a system's spec. `boot` counts its reboots. */
export function withVersions(spec: Omit<SystemSpec, 'version' | 'bootVersion'>, boot: number): SystemSpec {
  const { diskGeneration, diskGb, type, kernelAccess, hostKey } = spec;
  const bootVersion = versionOf([boot, diskGeneration, diskGb, type, kernelAccess, hostKey]);
  return { ...spec, bootVersion, version: versionOf([spec, boot]) };
}
