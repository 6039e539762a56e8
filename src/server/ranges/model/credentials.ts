import { createHash } from 'node:crypto';
import {
  type Credential,
  type CredentialInput,
  DEFAULT_PORTS,
} from '../../../contract/ranges/systems/credentials.ts';
import type { SshTarget } from '../../../engine/ssh.ts';
import type { StoredCredential, StoredCredentials } from '../../platform/database/tables/range-parts.ts';
import type { SystemRow } from '../../platform/database/tables/ranges.ts';
import { newId } from '../../platform/ids.ts';
import type { Secrets } from '../../platform/secrets.ts';

export const ROOT_WITH_RANGE_KEY: StoredCredential = {
  id: 'default',
  protocol: 'SSH',
  username: 'root',
  domain: '',
  port: DEFAULT_PORTS.SSH,
  sftpPort: DEFAULT_PORTS.SFTP,
  disableFileTransfer: false,
  disableCopy: false,
  disablePaste: false,
};

export const consoleEntryOf = (credentials: StoredCredentials) => credentials.console ?? ROOT_WITH_RANGE_KEY;

/**
 * How an entry signs in over SSH. A desktop's entry does so with its SFTP settings and its own user,
 * so that whoever is given that desktop never gets root through the terminal.
 */
export function sshLoginOf(
  secrets: Secrets,
  entry: StoredCredential,
  sealedRangeKey: string,
): Pick<SshTarget, 'username' | 'port' | 'password' | 'privateKey'> {
  const [port, sealedPassword] =
    entry.protocol === 'SSH'
      ? [entry.port, entry.sealedPassword]
      : [entry.sftpPort, entry.sealedSftpPassword];
  const sealedKey = entry.sealedKey ?? (sealedPassword ? undefined : sealedRangeKey);
  return {
    username: entry.username,
    port,
    password: sealedPassword && secrets.open(sealedPassword),
    privateKey: sealedKey && secrets.open(sealedKey),
  };
}

const plainFieldsOf = (entry: StoredCredential) => ({
  Protocol: entry.protocol,
  Username: entry.username,
  Domain: entry.domain,
  Port: entry.port,
  SftpPort: entry.sftpPort,
  DisableFT: entry.disableFileTransfer,
  DisableCopy: entry.disableCopy,
  DisablePaste: entry.disablePaste,
});

export const presentCredential = (entry: StoredCredential): Credential => ({
  Id: entry.id,
  ...plainFieldsOf(entry),
  HasPassword: entry.sealedPassword !== undefined,
  HasSftpPassword: entry.sealedSftpPassword !== undefined,
  HasKey: entry.sealedKey !== undefined,
});

const [IMAGE, USER] = ['desktop', 'user'];

/** What a system starts with when nothing else names its credentials. */
export function credentialsOfImage(imageId: string): StoredCredentials | undefined {
  if (imageId !== IMAGE) return undefined;
  const usual = consoleEntryOf({ cached: [] });
  return { console: { ...usual, protocol: 'RDP', port: DEFAULT_PORTS.RDP, username: USER }, cached: [] };
}

/**
 * The saved password, or else the one that the image gave its user. That follows from the system's SSH host key,
 * so every copy of a template has another, and nothing more needs storing or sending.
 */
export function passwordOf(
  secrets: Secrets,
  system: Pick<SystemRow, 'imageId' | 'sealedHostKey'>,
  entry: StoredCredential,
) {
  if (entry.sealedPassword) return secrets.open(entry.sealedPassword);
  if (system.imageId !== IMAGE || entry.username !== USER) return undefined;
  const hash = createHash('sha256').update(`desktop password\n${secrets.open(system.sealedHostKey)}`);
  return hash.digest('base64url').slice(0, 20);
}

/** A secret that is left out stays as it was `before`, and an empty one is removed. */
export function sealCredential(
  secrets: Secrets,
  entry: CredentialInput,
  before?: StoredCredential,
): StoredCredential {
  const seal = (given: string | undefined, kept: string | undefined) =>
    given === undefined ? kept : (given && secrets.seal(given)) || undefined;
  return {
    id: before?.id ?? newId('cred'),
    protocol: entry.Protocol,
    username: entry.Username,
    domain: entry.Domain,
    port: entry.Port ?? DEFAULT_PORTS[entry.Protocol],
    sftpPort: entry.SftpPort,
    disableFileTransfer: entry.DisableFT,
    disableCopy: entry.DisableCopy,
    disablePaste: entry.DisablePaste,
    sealedPassword: seal(entry.Password, before?.sealedPassword),
    sealedSftpPassword: seal(entry.SftpPassword, before?.sealedSftpPassword),
    sealedKey: seal(entry.Key, before?.sealedKey),
  };
}

/** For a bundle, since no installation can open what another has sealed. Without `secrets`, its passwords and key stay behind. */
export function openCredential(entry: StoredCredential, secrets: Secrets | undefined) {
  const open = (text?: string) => (text ? secrets?.open(text) : undefined);
  return {
    ...plainFieldsOf(entry),
    Password: open(entry.sealedPassword),
    SftpPassword: open(entry.sealedSftpPassword),
    Key: open(entry.sealedKey),
  };
}

export const mapCredentials = <From, To>(
  all: { console?: From; cached: From[] } | undefined,
  convert: (entry: From) => To,
) => all && { console: all.console ? convert(all.console) : undefined, cached: all.cached.map(convert) };
