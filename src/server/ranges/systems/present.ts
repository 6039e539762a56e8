import type { RangeAbilities } from '../../../contract/access.ts';
import type { System } from '../../../contract/ranges/systems/entities.ts';
import { hourlyCost } from '../../../contract/ranges/systems/specs.ts';
import { versionOf } from '../../../engine/desired.ts';
import type { Provider } from '../../../engine/provider.ts';
import { priceOf } from '../../hosts/registry/hosts.ts';
import type { SystemRow } from '../../platform/database/tables/ranges.ts';
import { consoleEntryOf, presentCredential } from '../model/credentials.ts';
import { type FullSystem, powerStateOf, primaryAddressOf, scriptOf } from '../model/systems.ts';
import { awaitsPassword } from './windows-passwords.ts';

export const hasConsole = (provider: Provider | undefined, system: Pick<SystemRow, 'adminBox'>) =>
  !system.adminBox || provider?.adminBox.hasConsole === true;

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
    Emulated: system.kind === 'vm' ? provider?.screens?.emulates() : undefined,
    HasScreen: system.kind === 'vm' && provider?.screens !== undefined,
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
