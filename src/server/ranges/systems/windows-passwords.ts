// A Windows system makes its Administrator's password at the first boot of a fresh disk. Once AWS has it, it
// becomes the console's. A saved disk keeps the password that it had, which its template carries.
import { DEFAULT_PORTS } from '../../../contract/ranges/systems/credentials.ts';
import { isWindows } from '../../../contract/ranges/systems/specs.ts';
import type { Provider } from '../../../engine/provider.ts';
import { type Db, selectRow, updateRow } from '../../platform/database/database.ts';
import type { SnapshotContents } from '../../platform/database/tables/captures.ts';
import type { StoredCredentials } from '../../platform/database/tables/range-parts.ts';
import type { SystemRow } from '../../platform/database/tables/ranges.ts';
import { consoleEntryOf } from '../model/credentials.ts';
import { announceRange } from '../model/intent.ts';
import type { RangeServices } from '../services.ts';

type Needs = Pick<RangeServices, 'db' | 'secrets' | 'changes' | 'log'>;

const ADMINISTRATOR = 'Administrator';

/** AWS gives a password within 15 minutes. An AMI that was not prepared for it never does. */
const PATIENCE_MS = 20 * 60_000;

export function awaitsPassword(provider: Provider | undefined, system: SystemRow) {
  if (!provider?.account || !isWindows(system.os) || system.savedDiskId) return false;
  const { passwordGeneration, diskGeneration, credentials } = system;
  // Whoever set the console's credentials before the first password came knows them better.
  return passwordGeneration === null ? !credentials.console : passwordGeneration !== diskGeneration;
}

function withPassword(credentials: StoredCredentials, sealedPassword: string): StoredCredentials {
  const entry = credentials.console ?? {
    ...consoleEntryOf(credentials),
    protocol: 'RDP',
    username: ADMINISTRATOR,
    port: DEFAULT_PORTS.RDP,
  };
  const isAdministrator = entry.username === ADMINISTRATOR && !entry.domain;
  return isAdministrator ? { ...credentials, console: { ...entry, sealedPassword } } : credentials;
}

/** A disk that a revert brings back has the password that it had then, whatever has been fetched since. */
export async function restorePasswords(tx: Db, systems: SystemRow[], saved: SnapshotContents['systems']) {
  for (const { id, credentials, passwordGeneration } of systems) {
    const then = saved.find((system) => system.id === id)?.credentials?.console;
    if (
      passwordGeneration === null ||
      then?.username !== ADMINISTRATOR ||
      then.domain ||
      !then.sealedPassword
    )
      continue;
    await updateRow(tx, 'systems', id, {
      credentials: JSON.stringify(withPassword(credentials, then.sealedPassword)),
    });
  }
}

async function fetchPassword(needs: Needs, provider: Provider, system: SystemRow, giveUp: boolean) {
  const { id, rangeId, diskGeneration } = system;
  const password = await provider.account?.windowsPassword(rangeId, id);
  if (!password && !giveUp) return;

  await needs.db.transaction().execute(async (tx) => {
    const current = await tx
      .selectFrom('systems')
      .selectAll()
      .where((row) => row.and({ id, diskGeneration }))
      .forNoKeyUpdate()
      .executeTakeFirst();
    if (!current || !awaitsPassword(provider, current)) return;
    const credentials = password && withPassword(current.credentials, needs.secrets.seal(password));
    await updateRow(tx, 'systems', id, {
      passwordGeneration: diskGeneration,
      credentials: credentials ? JSON.stringify(credentials) : undefined,
    });
  });
  announceRange(needs, rangeId);
}

async function tryFor(needs: Needs, provider: Provider | undefined, system: SystemRow, giveUp = false) {
  if (!provider || !awaitsPassword(provider, system)) return;
  await fetchPassword(needs, provider, system, giveUp).catch((error: unknown) =>
    needs.log.warn({ err: error, systemId: system.id }, 'Could not fetch a Windows password'),
  );
}

/** The same provider, which asks for the password as soon as a system answers. */
export const fetchingPasswords = (provider: Provider, needs: Needs): Provider => ({
  ...provider,
  async awaitSystem(rangeId, systemId, work) {
    const answered = await provider.awaitSystem(rangeId, systemId, work);
    const system = await selectRow(needs.db, 'systems', systemId).executeTakeFirst();
    if (system && !work.signal.aborted) await tryFor(needs, provider, system);
    return answered;
  },
});

/** For the systems that answered before AWS had their password. */
export async function fetchLatePasswords(services: RangeServices) {
  const systems = await services.db
    .selectFrom('systems')
    .innerJoin('ranges', 'ranges.id', 'systems.rangeId')
    .selectAll('systems')
    .select('host')
    .where('os', 'like', 'Windows%')
    .where('state', '=', 'running')
    .execute();
  for (const system of systems) {
    const overdue = services.now().getTime() - system.changedAt.getTime() > PATIENCE_MS;
    await tryFor(services, services.providers.get(system.host), system, overdue);
  }
}
