import { type Credential, DEFAULT_PORTS } from '../../../contract/ranges/systems/credentials.ts';
import { numberIn } from '../../ui/NumberField.tsx';

/** A form's values for one entry. A secret is undefined while the stored one is to be kept. */
export const valuesOf = (entry: Credential | undefined) => ({
  Id: entry?.Id,
  Protocol: entry?.Protocol ?? 'SSH',
  Username: entry?.Username ?? '',
  Domain: entry?.Domain ?? '',
  Port: String(entry?.Port ?? DEFAULT_PORTS.SSH),
  SftpPort: String(entry?.SftpPort ?? DEFAULT_PORTS.SFTP),
  Password: entry?.HasPassword ? undefined : '',
  SftpPassword: entry?.HasSftpPassword ? undefined : '',
  Key: entry?.HasKey ? undefined : '',
  DisableFT: entry?.DisableFT ?? false,
  DisableCopy: entry?.DisableCopy ?? false,
  DisablePaste: entry?.DisablePaste ?? false,
});

export type EntryValues = ReturnType<typeof valuesOf>;

export const toEntry = (values: EntryValues) => ({
  ...values,
  Port: numberIn(values.Port),
  SftpPort: values.Protocol === 'SSH' ? undefined : numberIn(values.SftpPort),
});

export const accountOf = ({ Domain, Username }: Pick<Credential, 'Domain' | 'Username'>) =>
  Domain ? `${Domain}\\${Username}` : Username;

export function secretInWords({ Protocol, HasPassword, HasKey }: Credential) {
  if (HasPassword) return 'Password';
  if (Protocol !== 'SSH') return 'None';
  return HasKey ? 'Its own key' : 'Range key';
}
