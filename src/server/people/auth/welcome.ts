import type { FastifyReply, FastifyRequest } from 'fastify';
import { ApiError } from '../../../contract/errors.ts';
import type { Db } from '../../platform/database/database.ts';
import type { Tables } from '../../platform/database/tables.ts';
import { auditAs } from '../../platform/http/audit.ts';
import { browserKeyOf, setSessionCookie, tokenOf } from '../../platform/http/credentials.ts';
import { hashToken, newToken } from '../../platform/ids.ts';
import type { PlatformServices } from '../../platform/services.ts';
import { trustCaller } from './limits.ts';
import { startSession } from './sessions.ts';

const LIFETIME_MS = 15 * 60_000;

export type Due = Tables['signInChallenges']['due'];

const expired = () => new ApiError('sign_in_expired', 'Your sign-in has expired. Sign in again.');

export async function startChallenge({ now }: PlatformServices, tx: Db, userId: string, due: Due) {
  const token = newToken();
  const expiresAt = new Date(now().getTime() + LIFETIME_MS);
  await tx
    .insertInto('signInChallenges')
    .values({ tokenHash: hashToken(token), userId, due, expiresAt })
    .execute();
  return { outcome: due, token, expiresAt };
}

/** The caller's half-finished sign-in, provided that this is the step it waits for. */
export async function challengeOf({ db, config, now }: PlatformServices, request: FastifyRequest, due: Due) {
  const challenge = await db
    .selectFrom('signInChallenges')
    .innerJoin('users', 'users.id', 'userId')
    .select(['tokenHash', 'userId', 'email', 'passwordHash'])
    .where('tokenHash', '=', hashToken(tokenOf(config, request) ?? ''))
    .where('due', '=', due)
    .where('expiresAt', '>', now())
    .executeTakeFirstOrThrow(expired);
  auditAs(request, challenge.userId);
  return challenge;
}

export async function spendChallenge(tx: Db, { tokenHash, userId }: { tokenHash: string; userId: string }) {
  // The account's row first, as everywhere, so that this and a reset take turns and cannot deadlock.
  await tx.selectFrom('users').select('id').where('id', '=', userId).forNoKeyUpdate().execute();
  await tx
    .deleteFrom('signInChallenges')
    .where('tokenHash', '=', tokenHash)
    .returning('userId')
    .executeTakeFirstOrThrow(expired);
}

/** How far a sign-in has come, and the token for what is next. */
export interface Progress {
  outcome: 'authenticated' | Due;
  token: string;
  expiresAt: Date;
}

/** Starts a session inside the transaction that earned it, so that a reset in parallel cannot miss it. */
export async function authenticate(
  services: PlatformServices,
  tx: Db,
  { request }: FastifyReply,
  userId: string,
) {
  const device = {
    userAgent: request.headers['user-agent']?.slice(0, 500),
    address: request.ip.slice(0, 45),
  };
  return {
    outcome: 'authenticated',
    ...(await startSession({ ...services, db: tx }, userId, device)),
  } as const;
}

/** The reply to a step of signing in, once it has committed. */
export function answer(
  { config }: PlatformServices,
  reply: FastifyReply,
  progress: Progress,
  browserKey = browserKeyOf(reply.request),
) {
  setSessionCookie(config, reply, progress, browserKey);
  return { outcome: progress.outcome, token: progress.token };
}

/** Signs the caller in as an account that has just been made. Call it after the transaction, not inside. */
export async function welcome(
  services: PlatformServices,
  reply: FastifyReply,
  { id, email }: { id: string; email: string },
) {
  auditAs(reply.request, id);
  const session = await authenticate(services, services.db, reply, id);
  await trustCaller(services, reply, email);
  return { ...answer(services, reply, session), outcome: session.outcome };
}
