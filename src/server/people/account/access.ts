// What has access to an account: its sign-ins and its API keys, which are both sessions.
import Bowser from 'bowser';
import { ApiError } from '../../../contract/errors.ts';
import { DAY_MS } from '../../../contract/units.ts';
import type { Actor } from '../../platform/access/policy.ts';
import { hashToken, newId, newToken } from '../../platform/ids.ts';
import type { PlatformServices } from '../../platform/services.ts';

const MAX_KEYS = 50;

function deviceOf(userAgent: string | null) {
  if (!userAgent) return 'Unknown device';
  const { browser, os } = Bowser.parse(userAgent);
  return browser.name && os.name
    ? `${browser.name} on ${os.name}`
    : userAgent.replace(/ .*/, '').slice(0, 40);
}

export async function listAccess({ db, now }: PlatformServices, actor: Actor) {
  const rows = await db
    .selectFrom('sessions')
    .selectAll()
    .where('userId', '=', actor.userId)
    .where((where) => where('expiresAt', 'is', null).or('expiresAt', '>', now()))
    .orderBy((order) => order('id', '=', actor.sessionId), 'desc')
    .orderBy('createdAt', 'desc')
    .execute();
  const common = (row: (typeof rows)[number]) => ({
    Id: row.id,
    Created: row.createdAt.getTime(),
    LastUsed: row.lastUsedAt?.getTime() ?? null,
    Expires: row.expiresAt?.getTime() ?? null,
  });
  return {
    SignIns: rows
      .filter((row) => row.keyName === null)
      .map((row) => ({
        ...common(row),
        Device: deviceOf(row.userAgent),
        Address: row.address,
        Current: row.id === actor.sessionId,
      })),
    ApiKeys: rows.flatMap((row) => (row.keyName === null ? [] : { ...common(row), Name: row.keyName })),
  };
}

export async function createApiKey(
  services: PlatformServices,
  actor: Actor,
  { name, days }: { name: string; days?: number },
) {
  // The prefix lets secret scanners, and people, tell what they have found.
  const key = { Id: newId('key'), Key: `tyk_${newToken()}` };
  const expiresAt = days ? new Date(services.now().getTime() + days * DAY_MS) : null;

  await services.db.transaction().execute(async (tx) => {
    await tx.selectFrom('users').select('id').where('id', '=', actor.userId).forNoKeyUpdate().execute();
    const { SignIns, ApiKeys } = await listAccess({ ...services, db: tx }, actor);
    // A reset may have ended this sign-in while the call waited, and a key must not outlive that.
    if (!SignIns.some(({ Current }) => Current)) throw new ApiError('unauthenticated', 'Sign in to continue');
    if (ApiKeys.length >= MAX_KEYS)
      throw new ApiError('conflict', `You have ${MAX_KEYS} API keys. Revoke one first.`);
    await tx
      .insertInto('sessions')
      .values({ id: key.Id, tokenHash: hashToken(key.Key), userId: actor.userId, keyName: name, expiresAt })
      .execute();
  });
  return key;
}

export async function revoke(
  { db, authenticator }: PlatformServices,
  actor: Actor,
  what: 'sign-in' | 'API key',
  id: string,
) {
  await db
    .deleteFrom('sessions')
    .where('id', '=', id)
    .where('userId', '=', actor.userId)
    .where('keyName', what === 'API key' ? 'is not' : 'is', null)
    .returning('id')
    .executeTakeFirstOrThrow(() => new ApiError('not_found', `You have no such ${what}`));
  authenticator.accessChanged([actor.userId]);
}
