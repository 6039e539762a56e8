import { customAlphabet } from 'nanoid';
import { Secret, TOTP } from 'otpauth';
import { ApiError } from '../../../contract/errors.ts';
import type { Actor } from '../../platform/access/policy.ts';
import { type Db, updateRow } from '../../platform/database/database.ts';
import { hashToken } from '../../platform/ids.ts';
import type { PlatformServices } from '../../platform/services.ts';

const RECOVERY_CODES = 10;

/** Four of these make 79 bits, which a plain hash keeps safe. */
const randomGroup = customAlphabet('abcdefghjkmnpqrstuvwxyz23456789', 4);

const bare = (code: string) => code.replaceAll(/[\s-]/g, '').toLowerCase();

const refused = (message = 'Incorrect token value.') => ApiError.onField('code', message);

const lockMfa = (tx: Db, userId: string) =>
  tx
    .selectFrom('users')
    .select(['totpSecret', 'totpCandidate', 'totpLastStep'])
    .where('id', '=', userId)
    .forNoKeyUpdate()
    .executeTakeFirstOrThrow();

/** The time step that a code belongs to. The steps on either side of now count, for phones whose clocks drift. */
function stepOf({ secrets, now }: PlatformServices, sealedSecret: string, code: string) {
  const totp = new TOTP({ secret: secrets.open(sealedSecret) });
  const timestamp = now().getTime();
  const drift = totp.validate({ token: code, timestamp, window: 1 });
  if (drift === null) throw refused();
  return totp.counter({ timestamp }) + drift;
}

export async function beginMfa({ db, secrets }: PlatformServices, actor: Actor) {
  const secret = new Secret({ size: 20 });
  await db
    .updateTable('users')
    .set({ totpCandidate: secrets.seal(secret.base32) })
    .where('id', '=', actor.userId)
    .where('isMfaEnabled', '=', false)
    .returning('id')
    .executeTakeFirstOrThrow(() => new ApiError('wrong_state', 'MFA is already on'));
  return {
    Secret: secret.base32,
    Uri: new TOTP({ issuer: 'Tiltyard', label: actor.email, secret }).toString(),
  };
}

export async function replaceRecoveryCodes(tx: Db, userId: string) {
  const newCode = () => Array.from({ length: 4 }, () => randomGroup()).join('-');
  const RecoveryCodes = Array.from({ length: RECOVERY_CODES }, newCode);
  await tx.deleteFrom('recoveryCodes').where('userId', '=', userId).execute();
  await tx
    .insertInto('recoveryCodes')
    .values(RecoveryCodes.map((code) => ({ userId, codeHash: hashToken(bare(code)) })))
    .execute();
  return { RecoveryCodes };
}

export async function confirmMfa(services: PlatformServices, tx: Db, userId: string, code: string) {
  const { totpCandidate } = await lockMfa(tx, userId);
  if (!totpCandidate) throw new ApiError('wrong_state', 'No authenticator app is being set up');
  await updateRow(tx, 'users', userId, {
    totpSecret: totpCandidate,
    totpCandidate: null,
    totpLastStep: stepOf(services, totpCandidate, code),
  });
  return replaceRecoveryCodes(tx, userId);
}

/** Accepts a code from the app or a recovery code, once. The caller counts failures against `mfaCodes`. */
export async function spendCode(services: PlatformServices, tx: Db, userId: string, typed: string) {
  const { totpSecret, totpLastStep } = await lockMfa(tx, userId);
  if (!totpSecret) throw new ApiError('wrong_state', 'MFA is off');
  const code = bare(typed);

  if (/^\d{6}$/.test(code)) {
    const step = stepOf(services, totpSecret, code);
    if (step <= totpLastStep) throw refused('That code has been used. Wait for the next one.');
    await updateRow(tx, 'users', userId, { totpLastStep: step });
    return;
  }

  await tx
    .deleteFrom('recoveryCodes')
    .where('userId', '=', userId)
    .where('codeHash', '=', hashToken(code))
    .returning('userId')
    .executeTakeFirstOrThrow(() => refused());
}

export async function removeMfa(tx: Db, userId: string) {
  await updateRow(tx, 'users', userId, { totpSecret: null, totpCandidate: null });
  await tx.deleteFrom('recoveryCodes').where('userId', '=', userId).execute();
}
