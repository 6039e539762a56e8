import { HOUR_MS } from '../../../contract/units.ts';
import { type Actor, VOUCHED_HOURS } from '../../platform/access/policy.ts';
import type { Db } from '../../platform/database/database.ts';
import { schedule } from '../../platform/database/jobs.ts';
import { hashToken, newId, newToken } from '../../platform/ids.ts';
import type { PlatformServices } from '../../platform/services.ts';
import { hasParentPlatform } from './parent-platform.ts';

interface Device {
  userAgent?: string;
  address?: string;
}

export async function startSession(
  { db, now, config }: Pick<PlatformServices, 'db' | 'now' | 'config'>,
  userId: string,
  device: Device = {},
) {
  const token = newToken();
  const hours = hasParentPlatform(config) ? VOUCHED_HOURS : 14 * 24;
  const expiresAt = new Date(now().getTime() + hours * HOUR_MS);
  await db
    .insertInto('sessions')
    .values({
      id: newId('ses'),
      tokenHash: hashToken(token),
      userId,
      lastUsedAt: now(),
      expiresAt,
      ...device,
    })
    .execute();
  return { token, expiresAt };
}

export async function endSession({ db, authenticator }: PlatformServices, { userId, sessionId }: Actor) {
  await db.deleteFrom('sessions').where('id', '=', sessionId).execute();
  authenticator.accessChanged([userId]);
}

/** API keys stay. Call `accessChanged` after the commit. */
export async function endOtherSignIns(tx: Db, { userId, sessionId }: { userId: string; sessionId: string }) {
  await tx.deleteFrom('signInChallenges').where('userId', '=', userId).execute();
  await tx
    .deleteFrom('sessions')
    .where('userId', '=', userId)
    .where('id', '!=', sessionId)
    .where('keyName', 'is', null)
    .execute();
}

/** For an account that may have been in other hands. Call `accessChanged` after the commit. */
export async function endAllAccess(services: PlatformServices, tx: Db, userId: string) {
  for (const table of ['signInChallenges', 'sessions', 'resetCodes'] as const)
    await tx.deleteFrom(table).where('userId', '=', userId).execute();
  await services.endDerivedAccess(tx, userId);
}

export const pruneSessions = schedule('prune-sessions', '17 * * * *', async ({ db, now }) => {
  for (const table of ['signInChallenges', 'sessions', 'resetCodes', 'spentRecoveryLinks'] as const)
    await db.deleteFrom(table).where('expiresAt', '<', now()).execute();
});
