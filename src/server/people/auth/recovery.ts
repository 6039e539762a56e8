import type { FastifyReply } from 'fastify';
import { z } from 'zod';
import { ApiError } from '../../../contract/errors.ts';
import { auditAs } from '../../platform/http/audit.ts';
import { newId } from '../../platform/ids.ts';
import type { Secrets } from '../../platform/secrets.ts';
import type { PlatformServices } from '../../platform/services.ts';
import { setPassword } from './accounts.ts';
import { mfaCodes, trustCaller } from './limits.ts';
import { removeMfa } from './mfa.ts';
import { hashPassword } from './password-hash.ts';
import { endAllAccess } from './sessions.ts';
import { answer, authenticate } from './welcome.ts';

// Whoever can read the installation's key may recover an account. The link is a claim sealed with that key,
// so making one needs no database, which a running server has locked.
export const RECOVERY_MINUTES = 30;

const recoveryClaim = z.object({
  recovery: z.string(),
  /** Without one, the link is for any operator. */
  email: z.string().optional(),
  expires: z.number(),
});

export function recoveryLink(secrets: Secrets, url: string, now: Date, email?: string) {
  const claim = { recovery: newId('rec'), email, expires: now.getTime() + RECOVERY_MINUTES * 60_000 };
  return `${url}/recover#${secrets.seal(JSON.stringify(claim))}`;
}

function readRecoveryToken(secrets: Secrets, token: string, now: Date) {
  try {
    const claim = recoveryClaim.parse(JSON.parse(secrets.open(token)));
    return claim.expires > now.getTime() ? claim : undefined;
  } catch {
    return undefined;
  }
}

const spentOrExpired = () =>
  new ApiError('forbidden', 'This link has been used or has expired. Run `tiltyard recover` for another.');

export async function openRecovery({ db, secrets, now }: PlatformServices, token: string) {
  const claim = readRecoveryToken(secrets, token, now());
  if (!claim) throw spentOrExpired();
  const spent = await db
    .selectFrom('spentRecoveryLinks')
    .select('id')
    .where('id', '=', claim.recovery)
    .execute();
  if (spent.length > 0) throw spentOrExpired();

  const accounts = await db
    .selectFrom('users')
    .select(['id', 'email'])
    .where((where) => (claim.email ? where('email', '=', claim.email) : where('isOperator', '=', true)))
    .orderBy('createdAt')
    .execute();
  if (accounts.length === 0)
    throw new ApiError('not_found', `There is no account for ${claim.email ?? 'an operator'}.`);
  return { claim, accounts };
}

export async function recoverAccount(
  services: PlatformServices,
  reply: FastifyReply,
  { token, userId, password }: { token: string; userId: string; password: string },
) {
  const { claim, accounts } = await openRecovery(services, token);
  const account = accounts.find(({ id }) => id === userId);
  if (!account) throw new ApiError('forbidden', 'This link is not for that account');
  auditAs(reply.request, userId);

  const passwordHash = await hashPassword(password);
  const session = await services.db.transaction().execute(async (tx) => {
    await tx
      .insertInto('spentRecoveryLinks')
      .values({ id: claim.recovery, expiresAt: new Date(claim.expires) })
      .onConflict((conflict) => conflict.doNothing())
      .returning('id')
      .executeTakeFirstOrThrow(spentOrExpired);
    await setPassword(tx, userId, passwordHash);
    await removeMfa(tx, userId);
    await tx.deleteFrom('identities').where('userId', '=', userId).execute();
    await endAllAccess(services, tx, userId);
    return authenticate(services, tx, reply, userId);
  });
  services.authenticator.accessChanged([userId]);
  await services.limiter.forget(mfaCodes, userId);
  await trustCaller(services, reply, account.email);
  return answer(services, reply, session);
}
