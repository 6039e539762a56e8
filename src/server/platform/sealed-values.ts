import type { Secrets } from './secrets.ts';

/** Named values as one sealed text, or nothing when there are none. Any of them may be a password. */
export const sealValues = (secrets: Secrets, values: Record<string, unknown> = {}) =>
  Object.keys(values).length > 0 ? secrets.seal(JSON.stringify(values)) : undefined;

export const openValues = <Value = string>(secrets: Secrets, sealed: string | null | undefined) =>
  (sealed ? JSON.parse(secrets.open(sealed)) : {}) as Record<string, Value>;
