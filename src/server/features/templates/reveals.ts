import type { Template } from '../../../contract/templates/entities.ts';
import type { StoredCredential } from '../../platform/database/tables/settings.ts';
import { openValues } from '../../platform/sealed-values.ts';
import type { Secrets } from '../../platform/secrets.ts';
import type { Blueprint } from '../ranges/blueprint.ts';

function loginInWords(system: string, entry: StoredCredential) {
  const held = [
    entry.sealedPassword && 'password',
    entry.sealedSftpPassword && 'SFTP password',
    entry.sealedKey && 'private key',
  ].filter(Boolean);
  const account = [entry.domain, entry.username].filter(Boolean).join('\\') || entry.protocol;
  return held.length > 0 ? `${account} on ${system} (${held.join(', ')})` : [];
}

/** The secrets that whoever launches a blueprint gets with it, by name and without their values. */
export function revealedBy(
  secrets: Secrets,
  { systems, sealedVariables }: Pick<Blueprint, 'systems' | 'sealedVariables'>,
): Template['Reveals'] {
  const valued = (sealed: string | null | undefined) =>
    Object.entries(openValues(secrets, sealed)).flatMap(([name, value]) => (value === '' ? [] : name));
  const logins = systems.flatMap(({ name, credentials }) =>
    [credentials?.console ?? [], credentials?.cached ?? []]
      .flat()
      .flatMap((entry) => loginInWords(name, entry)),
  );
  return {
    Logins: [...new Set(logins)],
    Parameters: valued(sealedVariables).toSorted(),
    PlaybookVariables: systems.flatMap(({ name, playbooks = [] }) =>
      playbooks.flatMap((playbook) => valued(playbook.sealedVariables).map((key) => `${key} on ${name}`)),
    ),
    Scripts: systems.flatMap(({ name, script }) => (script ? name : [])),
    Disks: systems.flatMap(({ name, savedDiskId }) => (savedDiskId ? name : [])),
  };
}
