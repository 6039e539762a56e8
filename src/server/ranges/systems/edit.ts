import { ApiError, rejectProblems } from '../../../contract/errors.ts';
import { legacyNetworkProblem } from '../../../contract/ranges/network/restrictions.ts';
import type * as api from '../../../contract/ranges/systems/settings.ts';
import { ADMIN_BOX_FIXED, DISK_OR_TYPE, NO_CHANGES } from '../../../contract/ranges/systems/settings.ts';
import { diskSizeProblem } from '../../../contract/ranges/systems/specs.ts';
import { providerOf } from '../../hosts/registry/hosts.ts';
import { updateRow } from '../../platform/database/database.ts';
import type { Call } from '../../platform/http/routes.ts';
import { sizeOfType } from '../model/catalog.ts';
import { type RangeChange, refuse, wantRange, wantSystems } from '../model/intent.ts';
import { assertWithinLimits, assertWithinQuota } from '../model/limits.ts';
import type { FullSystem } from '../model/systems.ts';
import type { Handler, RangeServices } from '../services.ts';
import { claimAddress, claimHostname } from './add.ts';
import { assertChangeable, changeSystem } from './change.ts';

export const saveSystemInfo: Handler<typeof api.saveSystemInfo> = async (services, call) => {
  const { input } = call;
  const started = await changeSystem(services, call, `Change ${call.system.name}`, async (change, system) => {
    const { Name: name = system.name, Attacker: attacker = system.attacker } = input;
    const { Hostname = system.hostname, KernelAccess: kernelAccess = system.kernelAccess } = input;
    const others = change.systems.filter(({ id }) => id !== system.id);
    const hostname = claimHostname(others, name, Hostname);
    if (system.adminBox && attacker) refuse(ADMIN_BOX_FIXED);
    await updateRow(change.tx, 'systems', system.id, { name, attacker });

    const [renamed, reopened] = [hostname !== system.hostname, kernelAccess !== system.kernelAccess];
    if (!renamed && !reopened) return;
    assertChangeable(system);
    const state = reopened && system.power === 'on' ? 'starting' : system.state;
    await wantSystems(change, [system], { hostname, kernelAccess, state });
    if (renamed) await wantRange(change, system.rangeId);
  });

  // Limited users may have its terminal open.
  if (input.Attacker === false) services.authenticator.accessChanged();
  return started;
};

export const saveSystemSpecs: Handler<typeof api.saveSystemSpecs> = async (services, call) => {
  const provider = providerOf(services, call.range.host);
  const wanted = provider.types.find(({ Id }) => Id === call.input.Type);
  if (wanted && call.system.power === 'on')
    await assertWithinQuota(provider, { ranges: 0, vcpu: wanted.vCPU - call.system.vcpu });

  return changeSystem(services, call, `Resize ${call.system.name}`, async (change, system) => {
    assertChangeable(system);
    const { Type = system.type, DiskSize = system.diskGb } = call.input;
    const [retyped, grown] = [Type !== system.type, DiskSize !== system.diskGb];
    if (retyped === grown) throw new ApiError('invalid_input', retyped ? DISK_OR_TYPE : NO_CHANGES);

    if (grown) {
      rejectProblems({ DiskSize: diskSizeProblem(DiskSize, system.diskGb) });
      return wantSystems(change, [system], { diskGb: DiskSize, state: 'modifytype' });
    }
    const size = sizeOfType(provider, Type);
    await wantSystems(change, [system], { ...size, state: 'modifytype' });
    // Shrinking is a way back under a limit that has been lowered, so it is never refused.
    if (system.power === 'on' && (size.ramGb > system.ramGb || size.vcpu > system.vcpu))
      await assertWithinLimits(change.tx, change.range.organisationId);
  });
};

type NetworkCall = Call<typeof api.saveSystemNetwork>;

const SECOND = 1;

async function addInterface(
  change: RangeChange,
  system: FullSystem,
  { SubnetId, IpAddress }: NetworkCall['input'],
) {
  if (system.interfaces[SECOND])
    throw new ApiError('conflict', 'A system can have at most one second network interface');
  if (!SubnetId) throw ApiError.onField('SubnetId', 'You need to choose a subnet');
  const claimed = await claimAddress(change, SubnetId, IpAddress);
  await change.tx
    .insertInto('interfaces')
    .values({ ...claimed, systemId: system.id, rangeId: system.rangeId, position: SECOND })
    .execute();
}

async function removeInterface(
  { tx }: RangeChange,
  system: FullSystem,
  { SubnetId, IpAddress }: NetworkCall['input'],
) {
  const second = system.interfaces[SECOND];
  if (!second) throw new ApiError('conflict', 'The system has no second network interface');
  if ((SubnetId && SubnetId !== second.subnetId) || (IpAddress && IpAddress !== second.address))
    throw new ApiError('conflict', `Only the second network interface (${second.address}) can be deleted`);
  await tx
    .deleteFrom('interfaces')
    .where('systemId', '=', system.id)
    .where('position', '=', SECOND)
    .execute();
}

export function saveSystemNetwork(services: RangeServices, call: NetworkCall) {
  const { range, input } = call;
  refuse(legacyNetworkProblem(range.locked));
  const title = `${input.Delete ? 'Delete an interface of' : 'Add an interface to'} ${call.system.name}`;

  return changeSystem(services, call, title, async (change, system) => {
    assertChangeable(system);
    await (input.Delete ? removeInterface : addInterface)(change, system, input);
    await wantSystems(change, [system], { state: 'modifynetwork' });
    await wantRange(change, range.id);
  });
}
