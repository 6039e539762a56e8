import type { FastifyReply } from 'fastify';
import type { Db } from '../../platform/database/database.ts';
import { auditAs } from '../../platform/http/audit.ts';
import { browserKeyOf, setSessionCookie } from '../../platform/http/credentials.ts';
import type { Services } from '../../platform/services.ts';
import type { Due } from './challenges.ts';
import { trustCaller } from './limits.ts';
import { startSession } from './sessions.ts';

/** How far a sign-in has come, and the token for what is next. */
export interface Progress {
  outcome: 'authenticated' | Due;
  token: string;
  expiresAt: Date;
}

/** Starts a session inside the transaction that earned it, so that a reset in parallel cannot miss it. */
export async function authenticate(services: Services, tx: Db, { request }: FastifyReply, userId: string) {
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
  { config }: Services,
  reply: FastifyReply,
  progress: Progress,
  browserKey = browserKeyOf(reply.request),
) {
  setSessionCookie(config, reply, progress, browserKey);
  return { outcome: progress.outcome, token: progress.token };
}

/** Signs the caller in as an account that has just been made. Call it after the transaction, not inside. */
export async function welcome(
  services: Services,
  reply: FastifyReply,
  { id, email }: { id: string; email: string },
) {
  auditAs(reply.request, id);
  const session = await authenticate(services, services.db, reply, id);
  await trustCaller(services, reply, email);
  return { ...answer(services, reply, session), outcome: session.outcome };
}
