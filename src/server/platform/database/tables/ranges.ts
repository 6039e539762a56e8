import type { ColumnType, Generated, Selectable } from 'kysely';
import type { RangePermission } from '../../../../contract/access.ts';
import type { FirewallRule } from '../../../../contract/ranges/network/rules.ts';
import type { Progress } from '../../../../contract/ranges/operations/entities.ts';
import type { ScriptResult, ScriptType } from '../../../../contract/ranges/systems/entities.ts';
import type { SystemState } from '../../../../contract/ranges/systems/states.ts';
import type { SystemKind } from '../../../../contract/ranges/systems/virtual-machines.ts';
import type { Json, OptionalJson } from '../database.ts';
import type { RangeTeamColumns } from './events.ts';
import type { LaunchPlaybook } from './playbooks.ts';
import type { StoredCredentials, VpnDns } from './range-parts.ts';

/** What lets requests and the engine write one row without undoing each other. */
interface Reconciled {
  /** Rises with every request. The engine's writes count only if it has not moved since they were planned. */
  revision: Generated<number>;
  /** Whether the engine has finished with this revision, for better or worse. */
  settled: Generated<boolean>;
  failure: string | null;
  operationId: string;
  changedAt: Generated<Date>;
}

interface RangeColumns extends Reconciled, RangeTeamColumns {
  id: string;
  organisationId: string;
  host: string;
  name: string;
  description: string;
  cidr: string;
  attackerInterface: string;
  internet: Generated<boolean>;
  domain: Generated<string>;
  dnsServers: Generated<string[]>;
  vpnDns: OptionalJson<VpnDns>;
  /** 0 for never. */
  autoOffHours: Generated<number>;
  /** When it was last in use, which is where auto-off counts from. */
  activeAt: Generated<Date>;
  /** The launch scripts' environment. */
  sealedVariables: string | null;
  /** Where its file put those values into its domain, apps and readmes. See `range-files/fillings.ts`. */
  sealedFillings: string | null;
  /** What each variable is for. */
  variableNotes: OptionalJson<Record<string, string>>;
  /** Null once the template is deleted. Its name and version stay. */
  templateId: string | null;
  templateName: string | null;
  templateVersion: number | null;
  locked: Generated<boolean>;
  teamSim: Generated<boolean>;
  publicKey: string;
  sealedPrivateKey: string;
  networkMade: Generated<boolean>;
  /** A range deleted by force is hidden at once, and its row stays until its host has let go of it. */
  deletion: 'requested' | 'forced' | null;
  launchedBy: string | null;
  createdAt: Generated<Date>;
}

interface SubnetColumns {
  id: string;
  rangeId: string;
  name: string;
  description: Generated<string>;
  cidr: string;
  admin: boolean;
  inbound: Json<FirewallRule[]>;
  outbound: Json<FirewallRule[]>;
  version: Generated<number>;
}

interface SystemColumns extends Reconciled {
  id: string;
  rangeId: string;
  position: Generated<number>;
  name: string;
  hostname: string;
  adminBox: Generated<boolean>;
  attacker: Generated<boolean>;
  kind: Generated<SystemKind>;
  imageId: string;
  os: string;
  type: string;
  ramGb: number;
  vcpu: number;
  diskGb: number;
  /** The disk starts as a copy of this one, or of the image when there is none. */
  savedDiskId: string | null;
  /** The `savedDiskId` that it was launched with. */
  sourceDiskId: string | null;
  /** Set while it is being resized. */
  sizeBefore: ColumnType<
    { type: string; ramGb: number; vcpu: number; diskGb: number } | null,
    never,
    string | null
  >;
  /** Raising it throws the disk away and starts it again from its source. */
  diskGeneration: Generated<number>;
  /** The last disk generation that the host has made. */
  madeGeneration: number | null;
  /** The disk generation whose Windows password has been fetched, or given up on. */
  passwordGeneration: number | null;
  kernelAccess: Generated<boolean>;
  credentials: OptionalJson<StoredCredentials>;
  playbooks: OptionalJson<LaunchPlaybook[]>;
  /** Empty until an imported virtual machine has shown its own. */
  hostPublicKey: string;
  sealedHostKey: string;
  power: Generated<'on' | 'off'>;
  /** Raising it reboots the system. */
  boot: Generated<number>;
  deleted: Generated<boolean>;
  state: Generated<SystemState>;
  /** The revision at which it last went down by itself: switched off, rebooted or crashed from inside. */
  fellAtRevision: number | null;
  /** Whether it has ever come up. */
  launched: Generated<boolean>;
  /** It did not answer after its last boot, and has not since. */
  unreachable: Generated<boolean>;
  launchedBy: string | null;
  createdAt: Generated<Date>;
}

export interface RangeTables {
  ranges: RangeColumns;
  subnets: SubnetColumns;
  systems: SystemColumns;
  interfaces: { systemId: string; position: number; rangeId: string; subnetId: string; address: string };
  rangePermissions: { rangeId: string; userId: string; permission: RangePermission };
  /** Who has opened a console in which range. */
  rangeConnections: { rangeId: string; userId: string };
  launchScripts: {
    id: string;
    systemId: string;
    type: ScriptType;
    /** Personalises each copy. It may be empty where there is a `setup`. */
    source: string;
    /** A shell script that builds the disk, and so runs before `source` until it is `built`. */
    setup: Generated<string>;
    built: Generated<boolean>;
    afterSystemIds: Generated<string[]>;
    /** Safe to run again after an interruption, as our own scripts are. */
    repeatable: Generated<boolean>;
    status: Generated<ScriptResult>;
    output: Generated<string>;
  };
  operations: {
    id: string;
    organisationId: string;
    rangeId: string;
    title: string;
    status: Generated<Progress>;
    failure: string | null;
    /** Later work took over one of its systems before it had finished. */
    superseded: Generated<boolean>;
    startedBy: string | null;
    startedAt: Generated<Date>;
    endedAt: Date | null;
  };
  operationStages: {
    id: Generated<number>;
    operationId: string;
    systemId: string | null;
    name: string;
    status: Generated<Progress>;
    log: Generated<string>;
    startedAt: Generated<Date>;
    endedAt: Date | null;
  };
}

export type RangeRow = Selectable<RangeColumns>;
export type SystemRow = Selectable<SystemColumns>;
