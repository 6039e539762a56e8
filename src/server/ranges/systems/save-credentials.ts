import ssh2 from 'ssh2';
import { ApiError } from '../../../contract/errors.ts';
import type { CredentialInput } from '../../../contract/ranges/systems/credentials.ts';
import {
  ADMIN_BOX_FIXED,
  NO_CHANGES,
  type saveCredentials as endpoint,
} from '../../../contract/ranges/systems/settings.ts';
import { updateRow } from '../../platform/database/database.ts';
import type { StoredCredential, StoredCredentials } from '../../platform/database/tables/range-parts.ts';
import type { Secrets } from '../../platform/secrets.ts';
import { sealCredential } from '../model/credentials.ts';
import { refuse } from '../model/intent.ts';
import { assertListUnchanged } from '../model/parts.ts';
import type { Handler } from '../services.ts';
import { changeSystem } from './change.ts';

function assertUsableKey(field: string, { Key }: CredentialInput) {
  if (!Key) return;
  const parsed = ssh2.utils.parseKey(Key);
  // An OpenSSH file that holds no key parses to nothing at all.
  if (!parsed || parsed instanceof Error || !parsed.isPrivateKey())
    throw ApiError.onField(`${field}.Key`, 'Enter a private SSH key that has no passphrase');
}

function cachedEntries(secrets: Secrets, entries: CredentialInput[], before: StoredCredential[]) {
  const unclaimed = new Map(before.map((entry) => [entry.id, entry]));
  return entries.map((entry, index) => {
    assertUsableKey(`Cached.${index}`, entry);
    if (!entry.Id) return sealCredential(secrets, entry);
    const kept = unclaimed.get(entry.Id);
    if (!unclaimed.delete(entry.Id))
      throw new ApiError('conflict', `The cached credential for ${entry.Username} is no longer there`);
    return sealCredential(secrets, entry, kept);
  });
}

export const saveCredentials: Handler<typeof endpoint> = async (services, call) => {
  const { secrets } = services;
  const { Console, Cached, CachedVersion } = call.input;
  if (call.system.adminBox) refuse(ADMIN_BOX_FIXED);
  if (Console === undefined && !Cached) throw new ApiError('invalid_input', NO_CHANGES);
  if (Console) assertUsableKey('Console', Console);

  await changeSystem(
    services,
    call,
    `Change the credentials of ${call.system.name}`,
    async ({ tx }, system) => {
      const credentials: StoredCredentials = { ...system.credentials };
      if (Console !== undefined)
        credentials.console = Console ? sealCredential(secrets, Console, credentials.console) : undefined;
      if (Cached) {
        assertListUnchanged(credentials.cached, CachedVersion, 'cached credentials');
        credentials.cached = cachedEntries(secrets, Cached, credentials.cached);
      }
      await updateRow(tx, 'systems', system.id, { credentials: JSON.stringify(credentials) });
    },
  );
};
