import type { FastifyReply } from 'fastify';
import { ApiError } from '../../../contract/errors.ts';
import type { PlatformServices } from '../../platform/services.ts';
import { lockWithPassword, setPassword } from './accounts.ts';
import { isKnownBrowser, mfaCodes, passwordCharges, trustCaller } from './limits.ts';
import { spendCode } from './mfa.ts';
import { hashPassword, type Lane, verifyPassword } from './password-hash.ts';
import {
  answer,
  authenticate,
  challengeOf,
  type Progress,
  spendChallenge,
  startChallenge,
} from './welcome.ts';

const wrongCredentials = () => new ApiError('wrong_credentials', 'Incorrect email or password.');

interface Credentials {
  email: string;
  password: string;
}

async function checkPassword({ db }: PlatformServices, { email, password }: Credentials, lane: Lane) {
  const user = await db
    .selectFrom('users')
    .select(['id', 'passwordHash'])
    .where('email', '=', email)
    .executeTakeFirst();
  const right = await verifyPassword(password, user?.passwordHash, lane);
  if (!user || !right) throw wrongCredentials();
  return user;
}

async function conclude(services: PlatformServices, reply: FastifyReply, email: string, progress: Progress) {
  if (progress.outcome === 'authenticated') await trustCaller(services, reply, email);
  return answer(services, reply, progress);
}

export async function signInWithPassword(
  services: PlatformServices,
  reply: FastifyReply,
  credentials: Credentials,
) {
  const charges = passwordCharges(services, reply.request, credentials.email);
  const lane = isKnownBrowser(services, reply.request, credentials.email) ? 'knownBrowser' : 'anyone';
  const { id, passwordHash } = await services.limiter.countFailures(charges, () =>
    checkPassword(services, credentials, lane),
  );

  const progress = await services.db.transaction().execute(async (tx): Promise<Progress> => {
    const user = await lockWithPassword(tx, id, passwordHash);
    if (!user) throw wrongCredentials();
    if (user.isMfaEnabled) return startChallenge(services, tx, id, 'totpRequired');
    if (!user.passwordExpiresAt) return authenticate(services, tx, reply, id);
    if (user.passwordExpiresAt > services.now())
      return startChallenge(services, tx, id, 'newPasswordRequired');
    throw new ApiError('wrong_credentials', 'Your invitation has expired. Ask a manager to send it again.');
  });
  return conclude(services, reply, credentials.email, progress);
}

export async function signInWithCode(services: PlatformServices, reply: FastifyReply, code: string) {
  const challenge = await challengeOf(services, reply.request, 'totpRequired');
  const progress = await services.limiter.countFailures([[mfaCodes, challenge.userId]], () =>
    services.db.transaction().execute(async (tx) => {
      await spendChallenge(tx, challenge);
      await spendCode(services, tx, challenge.userId, code);
      return authenticate(services, tx, reply, challenge.userId);
    }),
  );
  return conclude(services, reply, challenge.email, progress);
}

export async function signInWithNewPassword(
  services: PlatformServices,
  reply: FastifyReply,
  password: string,
) {
  const challenge = await challengeOf(services, reply.request, 'newPasswordRequired');
  if (await verifyPassword(password, challenge.passwordHash))
    throw ApiError.onField('password', 'Choose a password other than the temporary one');

  const passwordHash = await hashPassword(password);
  const progress = await services.db.transaction().execute(async (tx) => {
    await spendChallenge(tx, challenge);
    await setPassword(tx, challenge.userId, passwordHash);
    // Whoever else saw the temporary password may be waiting at this same step.
    await tx.deleteFrom('signInChallenges').where('userId', '=', challenge.userId).execute();
    return authenticate(services, tx, reply, challenge.userId);
  });
  return conclude(services, reply, challenge.email, progress);
}
