// Ways to sign in, as a range file writes them and as they are stored.
import type { FileCredential } from '../../../contract/library/range-files/range-file.ts';
import { DEFAULT_PORTS } from '../../../contract/ranges/systems/credentials.ts';
import type { StoredCredential, StoredCredentials } from '../../platform/database/tables/range-parts.ts';
import type { Secrets } from '../../platform/secrets.ts';
import { sealCredential } from '../../ranges/model/credentials.ts';
import type { PlannedSystem } from './read.ts';

const PROTOCOLS = { ssh: 'SSH', rdp: 'RDP', vnc: 'VNC' } as const;

const sameAccount = (entry: FileCredential, other: StoredCredential) =>
  other.username === entry.username && other.domain === entry.domain;

/** The same user's secrets stay, and an entry that says nothing new comes back equal. */
function stored(secrets: Secrets, entry: FileCredential, former?: StoredCredential): StoredCredential {
  const kept = former && sameAccount(entry, former) ? former : undefined;
  const isSame = kept?.sealedPassword && secrets.open(kept.sealedPassword) === entry.password;
  const input = {
    Protocol: PROTOCOLS[entry.protocol],
    Username: entry.username,
    Domain: entry.domain,
    Port: entry.port,
    SftpPort: entry.sftpPort,
    DisableFT: entry.disableFileTransfer,
    DisableCopy: entry.disableCopy,
    DisablePaste: entry.disablePaste,
    Password: (!isSame && entry.password) || undefined,
  };
  // As it comes back from the database, without the secrets that it lacks.
  return JSON.parse(JSON.stringify(sealCredential(secrets, input, kept))) as StoredCredential;
}

/** Entries are known by their account, wherever they stand in the list. */
function cachedOf(secrets: Secrets, entries: FileCredential[], former: StoredCredential[]) {
  const left = new Set(former);
  const paired = new Map<FileCredential, StoredCredential>();
  const sameProtocol = (entry: FileCredential, each: StoredCredential) =>
    each.protocol === PROTOCOLS[entry.protocol];
  const samePort = (entry: FileCredential, each: StoredCredential) =>
    sameProtocol(entry, each) && each.port === (entry.port ?? DEFAULT_PORTS[each.protocol]);
  // One account may have several entries, so the closest pair off first.
  for (const fits of [samePort, sameProtocol, () => true])
    for (const entry of entries.filter((each) => !paired.has(each))) {
      const match = [...left].find((each) => sameAccount(entry, each) && fits(entry, each));
      if (match && left.delete(match)) paired.set(entry, match);
    }
  return entries.map((entry) => stored(secrets, entry, paired.get(entry)));
}

/** What the file does not mention is left as it was. */
export function credentialsOf(
  secrets: Secrets,
  { console: own, cachedCredentials }: PlannedSystem,
  former: StoredCredentials | undefined,
): StoredCredentials | undefined {
  if (!own && !cachedCredentials) return former;
  return {
    ...former,
    ...(own && { console: stored(secrets, own, former?.console) }),
    cached: cachedCredentials
      ? cachedOf(secrets, cachedCredentials, former?.cached ?? [])
      : (former?.cached ?? []),
  };
}

export const hasSecret = ({ sealedPassword, sealedSftpPassword, sealedKey }: StoredCredential) =>
  Boolean(sealedPassword ?? sealedSftpPassword ?? sealedKey);

/** Without its secrets, and without what goes without saying. */
export const writeCredential = (entry: StoredCredential) => ({
  protocol: entry.protocol.toLowerCase(),
  username: entry.username,
  domain: entry.domain || undefined,
  port: entry.port === DEFAULT_PORTS[entry.protocol] ? undefined : entry.port,
  sftpPort: entry.sftpPort === DEFAULT_PORTS.SFTP ? undefined : entry.sftpPort,
  disableFileTransfer: entry.disableFileTransfer || undefined,
  disableCopy: entry.disableCopy || undefined,
  disablePaste: entry.disablePaste || undefined,
});
