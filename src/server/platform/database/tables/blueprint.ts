import type { FirewallRule } from '../../../../contract/ranges/network/rules.ts';
import type { ScriptType } from '../../../../contract/ranges/systems/entities.ts';
import type { SystemKind } from '../../../../contract/ranges/systems/virtual-machines.ts';
import type { LaunchPlaybook } from './playbooks.ts';
import type { StoredApp, StoredCredentials, VpnDns } from './range-parts.ts';

export interface NewSystem {
  id: string;
  name: string;
  hostname: string;
  adminBox?: boolean;
  attacker: boolean;
  /** A container, when absent. */
  kind?: SystemKind;
  imageId: string;
  os: string;
  savedDiskId?: string;
  kernelAccess?: boolean;
  credentials?: StoredCredentials;
  /** Run once, in this order, after its launch script. `pinPlaybook` makes one from the catalog. */
  playbooks?: LaunchPlaybook[];
  type: string;
  ramGb: number;
  vcpu: number;
  diskGb: number;
  interfaces: { subnetId: string; address: string }[];
}

export interface BlueprintSubnet {
  name: string;
  description?: string;
  cidr: string;
  admin: boolean;
  inbound: FirewallRule[];
  outbound: FirewallRule[];
}

export type BlueprintSystem = Omit<NewSystem, 'id' | 'adminBox' | 'ramGb' | 'vcpu' | 'interfaces'> & {
  /** Each lies in one of the subnets. */
  addresses: string[];
  /** `after` names systems by hostname. `ranges/model/parts.ts` explains `setup` and `built`. */
  script?: {
    type: ScriptType;
    source: string;
    setup?: string;
    built?: boolean;
    after: string[];
    repeatable?: boolean;
  };
};

/** A checked description of a range, with no ids and no keys. Every kind of launch makes one first. */
export interface Blueprint {
  cidr: string;
  attackerInterface: string;
  domain?: string;
  dnsServers?: string[];
  vpnDns?: VpnDns;
  autoOffHours?: number;
  internet?: boolean;
  locked?: boolean;
  sealedVariables?: string | null;
  sealedFillings?: string | null;
  variableNotes?: Record<string, string>;
  /** Exactly one is the admin subnet. */
  subnets: BlueprintSubnet[];
  /** Without the admin box. */
  systems: BlueprintSystem[];
  apps?: StoredApp[];
}
