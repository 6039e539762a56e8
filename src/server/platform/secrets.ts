import { createCipheriv, createDecipheriv, randomBytes } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { writeDurably } from '../../os/durable-file.ts';
import { ignoring } from '../../os/errors.ts';

const CIPHER = 'aes-256-gcm';
const FORMAT = 'v1';

/** Encrypts what the database must not hold in the clear. The key is a file, so a dump alone opens nothing. */
export interface Secrets {
  seal(plain: string): string;
  open(sealed: string): string;
}

export async function loadSecrets(keyFile: string): Promise<Secrets> {
  const stored = await readFile(keyFile).catch(ignoring('ENOENT'));
  const key = stored ?? randomBytes(32);
  if (!stored) await writeDurably(keyFile, key);

  return {
    seal(plain) {
      const nonce = randomBytes(12);
      const cipher = createCipheriv(CIPHER, key, nonce);
      const body = Buffer.concat([cipher.update(plain, 'utf8'), cipher.final()]);
      const parts = [nonce, cipher.getAuthTag(), body].map((part) => part.toString('base64url'));
      return [FORMAT, ...parts].join('.');
    },
    open(sealed) {
      const [format, ...parts] = sealed.split('.');
      const [nonce, tag, body] = parts.map((part) => Buffer.from(part, 'base64url'));
      if (format !== FORMAT || !nonce || !tag || !body)
        throw new Error('A stored secret has an unknown format');
      const decipher = createDecipheriv(CIPHER, key, nonce, { authTagLength: 16 }).setAuthTag(tag);
      try {
        return Buffer.concat([decipher.update(body), decipher.final()]).toString('utf8');
      } catch (cause) {
        const message = `A stored secret does not open with ${keyFile}. Is the database from another data folder?`;
        throw new Error(message, { cause });
      }
    },
  };
}

/** Named values as one sealed text, or nothing when there are none. Any of them may be a password. */
export const sealValues = (secrets: Secrets, values: Record<string, unknown> = {}) =>
  Object.keys(values).length > 0 ? secrets.seal(JSON.stringify(values)) : undefined;

export const openValues = <Value = string>(secrets: Secrets, sealed: string | null | undefined) =>
  (sealed ? JSON.parse(secrets.open(sealed)) : {}) as Record<string, Value>;
