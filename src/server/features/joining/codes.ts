import { customAlphabet } from 'nanoid';
import { hashToken } from '../../platform/ids.ts';
import type { Secrets } from '../../platform/secrets.ts';

/** Without 0, O, 1, I and L, which are misread from a projector. Twelve of these are 59 bits: too many to guess. */
const group = customAlphabet('23456789ABCDEFGHJKMNPQRSTUVWXYZ', 4);

export const newJoinCode = () => [group(), group(), group()].join('-');

/** The same however the code was typed: in either case, with or without spaces and dashes. */
export const hashJoinCode = (typed: string) => hashToken(typed.toUpperCase().replaceAll(/[^A-Z\d]/g, ''));

/** How an event or a team stores its code: hashed to be found by, and sealed to be shown again. */
export const joinCodeColumns = (secrets: Secrets, code: string) => ({
  joinCodeHash: hashJoinCode(code),
  sealedJoinCode: secrets.seal(code),
});

export const NO_JOIN_CODE = { joinCodeHash: null, sealedJoinCode: null };
