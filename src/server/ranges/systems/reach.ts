import { ApiError } from '../../../contract/errors.ts';
import type { openTerminal } from '../../../contract/ranges/systems/endpoints.ts';
import { connectProblem } from '../../../contract/ranges/systems/states.ts';
import { versionOf } from '../../../engine/desired.ts';
import { readHostKey } from '../../../engine/host-keys.ts';
import { connectSsh, type SshTarget } from '../../../engine/ssh.ts';
import { providerOf } from '../../hosts/registry/hosts.ts';
import { systemNotFound } from '../../platform/access/range-access.ts';
import type { StoredCredential } from '../../platform/database/tables/range-parts.ts';
import type { RangeRow } from '../../platform/database/tables/ranges.ts';
import type { LiveCall } from '../../platform/http/routes.ts';
import { holdRangeOn } from '../model/activity.ts';
import { consoleEntryOf, ROOT_WITH_RANGE_KEY, sshLoginOf } from '../model/credentials.ts';
import { adminBoxOn, type FullSystem, powerStateOf, primaryAddressOf, systemsOf } from '../model/systems.ts';
import type { RangeServices } from '../services.ts';
import { hasConsole } from './present.ts';

/** For an imported virtual machine that had no SSH when it booted. Empty if it still has none. */
async function pinFirstHostKey(
  services: RangeServices,
  range: { host: string },
  systemId: string,
  target: Pick<SshTarget, 'rangeId' | 'address' | 'port'>,
) {
  const hostPublicKey = await readHostKey(providerOf(services, range.host), target);
  if (!hostPublicKey) return '';
  await services.db
    .updateTable('systems')
    .set({ hostPublicKey })
    .where('id', '=', systemId)
    .where('hostPublicKey', '=', '')
    .execute();
  return hostPublicKey;
}

/** Where and how to sign in to a system. It refuses, with the reason, one that cannot be reached now. */
export async function sshTargetOf(
  services: RangeServices,
  range: RangeRow,
  systemId: string,
  entry?: StoredCredential,
): Promise<SshTarget> {
  const systems = await systemsOf(services.db, range.id);
  const system = systems.find(({ id }) => id === systemId);
  if (!system) throw systemNotFound();
  if (!hasConsole(providerOf(services, range.host), system)) {
    throw new ApiError('wrong_state', "On this host the Admin Box is the range's router, and has no shell");
  }
  const problem = connectProblem(
    { State: system.state, EC2State: powerStateOf(system) },
    adminBoxOn(systems),
  );
  if (problem) throw new ApiError('wrong_state', problem);

  return targetFor(services, range, system, { entry: entry ?? consoleEntryOf(system.credentials) });
}

/** As root with the range's key and at its first address, unless told otherwise. */
export async function targetFor(
  services: RangeServices,
  range: RangeRow,
  system: FullSystem,
  {
    entry = ROOT_WITH_RANGE_KEY,
    address = primaryAddressOf(system),
  }: { entry?: StoredCredential; address?: string },
): Promise<SshTarget> {
  const target = {
    rangeId: range.id,
    address,
    ...sshLoginOf(services.secrets, entry, range.sealedPrivateKey),
  };
  const hostPublicKey = system.hostPublicKey || (await pinFirstHostKey(services, range, system.id, target));
  return { ...target, hostPublicKey };
}

/** Signs in as the console's user. Auto-off waits for as long as the connection is open. */
export async function connectToSystem(services: RangeServices, range: RangeRow, systemId: string) {
  const target = await sshTargetOf(services, range, systemId);
  const client = await connectSsh(providerOf(services, range.host), target);
  return client.once('close', holdRangeOn(services, range.id));
}

export type OpenCall = Pick<LiveCall<typeof openTerminal>, 'system' | 'insist'>;

/** When the Admin Box stops, or a machine's power is cut, a connection only falls silent. */
export function endWhenOutOfReach({ db }: RangeServices, call: OpenCall) {
  call.insist(async ({ system }) => {
    const adminBox = await db
      .selectFrom('systems')
      .select(['adminBox', 'power', 'state'])
      .where((row) => row.and({ rangeId: system.rangeId, adminBox: true }))
      .execute();
    const EC2State = powerStateOf(system);
    const problem = connectProblem({ State: system.state, EC2State }, adminBoxOn(adminBox));
    if (problem && (EC2State === 'stopped' || !adminBoxOn(adminBox)))
      throw new ApiError('wrong_state', problem);
  });
}

/** A new limit, or another account, holds for those who are already connected. */
export function endWithConsoleSettings(call: OpenCall) {
  const opened = versionOf(consoleEntryOf(call.system.credentials));
  call.insist(({ system }) => {
    if (versionOf(consoleEntryOf(system.credentials)) !== opened)
      throw new ApiError('conflict', "The console's settings have changed");
  });
}
