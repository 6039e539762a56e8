import type { RangeAbilities } from '../../../contract/access.ts';
import type { System } from '../../../contract/systems/entities.ts';
import { hourlyCost, priceFor } from '../../../contract/systems/specs.ts';
import { BOOTING, type PowerState } from '../../../contract/systems/states.ts';
import { versionOf } from '../../../engine/desired.ts';
import type { Provider } from '../../../engine/provider.ts';
import type { SystemRow } from '../../platform/database/tables/ranges.ts';
import { awaitsPassword } from '../aws/windows-passwords.ts';
import { consoleEntryOf, presentCredential } from './credentials.ts';
import { type FullSystem, primaryAddressOf, scriptOf } from './queries.ts';

export function powerStateOf({ power, state }: Pick<SystemRow, 'power' | 'state'>): PowerState {
  if (state === 'stopping' || state === 'deleting') return 'stopping';
  if (power === 'off' || state === 'launch failed') return 'stopped';
  return BOOTING.includes(state) ? 'pending' : 'running';
}

export const adminBoxOn = (systems: Pick<SystemRow, 'adminBox' | 'power' | 'state'>[]) =>
  systems.some((system) => system.adminBox && powerStateOf(system) === 'running');

export const hasConsole = (provider: Provider | undefined, system: Pick<SystemRow, 'adminBox'>) =>
  !system.adminBox || provider?.capabilities.adminBox.hasConsole === true;

/** An admin box that is only the range's router is free, or no range with priced systems would have a total. */
export function priceOf(types: Provider['types'], system: Pick<SystemRow, 'adminBox' | 'type' | 'os'>) {
  const type = types.find(({ Id }) => Id === system.type);
  if (type || !system.adminBox) return priceFor(type, system.os);
  return types.some(({ Price }) => Price !== undefined) ? 0 : undefined;
}

export function presentSystem(
  provider: Provider | undefined,
  system: FullSystem,
  { canView }: RangeAbilities,
): System {
  const script = scriptOf(system);
  // Who has signed in to a system is for its attackers to find out.
  const cached = canView ? system.credentials.cached : [];
  return {
    InstanceId: system.id,
    Name: system.name,
    Hostname: system.hostname,
    // It is stored as running, since a team that shuts out SSH is still scored and can still be reverted.
    State: system.unreachable && system.state === 'running' ? 'unreachable' : system.state,
    EC2State: powerStateOf(system),
    LastChange: system.changedAt.getTime(),
    Failure: system.failure ?? undefined,
    OS: system.os,
    ImageId: system.imageId,
    Kind: system.kind,
    Emulated: system.kind === 'vm' ? provider?.emulates?.() : undefined,
    HasScreen: system.kind === 'vm' && provider?.openScreen !== undefined,
    Type: system.type,
    DiskSize: system.diskGb,
    Cost: hourlyCost(priceOf(provider?.types ?? [], system), system.diskGb),
    resources: { RAM: system.ramGb, vCPU: system.vcpu },
    IpAddress: primaryAddressOf(system),
    NetworkInterfaces: system.interfaces.map(({ subnetId, address }) => ({
      SubnetId: subnetId,
      IpAddress: address,
    })),
    AdminBox: system.adminBox,
    Attacker: system.attacker,
    KernelAccess: system.kernelAccess,
    Guacamole: hasConsole(provider, system)
      ? presentCredential(consoleEntryOf(system.credentials))
      : undefined,
    RetrievingCredentials: powerStateOf(system) === 'running' && awaitsPassword(provider, system),
    CredCaching: cached.map(presentCredential),
    CredCachingVersion: versionOf(cached),
    ConsoleProtocol: hasConsole(provider, system) ? consoleEntryOf(system.credentials).protocol : undefined,
    LaunchInfo: { Time: system.createdAt.getTime(), UserId: system.launchedBy ?? undefined },
    LaunchScript: script && {
      Id: script.id,
      Type: script.type,
      Result: script.status,
      OutputId: ['not run', 'pending'].includes(script.status) ? undefined : script.id,
    },
    OperationId: system.operationId,
  };
}
