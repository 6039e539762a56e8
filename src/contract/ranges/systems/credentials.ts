import { z } from 'zod';
import { id } from '../../fields.ts';

export const protocol = z.enum(['SSH', 'RDP', 'VNC']);

export const DEFAULT_PORTS = { SSH: 22, RDP: 3389, VNC: 5901, SFTP: 22 } as const;
export const MAX_CACHED = 50;
export const TOO_MANY_CACHED = `A system can have at most ${MAX_CACHED} cached credentials`;

const NO_USERNAME = 'Enter a username';
const BAD_PORT = 'Port must be a number from 1 to 65535';

const port = z.int(BAD_PORT).min(1, BAD_PORT).max(65535, BAD_PORT);

const oneLine = (label: string, text = z.string()) =>
  text
    .trim()
    .max(255, `${label} must be at most 255 characters`)
    .regex(/^\P{Cc}*$/u, `${label} cannot hold control characters`);

const secret = (label: string, limit: number) =>
  z
    .string()
    .max(limit, `${label} must be at most ${limit} characters`)
    .optional()
    .describe('Absent keeps what is stored, and empty removes it');

export const credentialInput = z.object({
  Id: id.optional().describe('Of the cached entry whose secrets this one keeps'),
  Protocol: protocol,
  Username: oneLine('Username', z.string(NO_USERNAME)).min(1, NO_USERNAME),
  Domain: oneLine('Domain').default(''),
  Password: secret('Password', 1024),
  Key: secret('Key', 16_384),
  Port: port.optional().describe("The protocol's usual port when absent"),
  SftpPassword: secret('Password', 1024),
  SftpPort: port.default(DEFAULT_PORTS.SFTP),
  DisableFT: z.boolean().default(false),
  DisableCopy: z.boolean().default(false),
  DisablePaste: z.boolean().default(false),
});
export type CredentialInput = z.output<typeof credentialInput>;

/** An entry as it is read back: it says which secrets it has, and never what they are. */
export const credential = z.object({
  Id: z.string(),
  Protocol: protocol,
  Username: z.string(),
  Domain: z.string(),
  Port: z.number(),
  SftpPort: z.number(),
  DisableFT: z.boolean(),
  DisableCopy: z.boolean(),
  DisablePaste: z.boolean(),
  HasPassword: z.boolean(),
  HasSftpPassword: z.boolean(),
  HasKey: z.boolean(),
});
export type Credential = z.infer<typeof credential>;
