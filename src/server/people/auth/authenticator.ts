import { LRUCache } from 'lru-cache';
import { ApiError } from '../../../contract/errors.ts';
import { type Actor, type Authenticator, isVouchedFor } from '../../platform/access/policy.ts';
import type { Config } from '../../platform/config.ts';
import { type Db, selectRow, updateRow } from '../../platform/database/database.ts';
import { hashToken } from '../../platform/ids.ts';

type Person = Omit<Actor, 'at'>;

const REMEMBER_MS = 5000;

/** How stale a session's time of last use may be. Writing it at every call would make each read a write. */
const LAST_USE_MS = 5 * 60_000;

/** Turns tokens into actors, and remembers them briefly so that a busy console costs few queries. */
export function createAuthenticator(db: Db, now: () => Date, config: Config): Authenticator {
  const remembered = new LRUCache<string, Promise<Person | undefined>>({ max: 20_000, ttl: REMEMBER_MS });
  const listeners = new Set<{ userId: string | undefined; check: () => void }>();
  const followers = new Set<(userIds: string[] | undefined) => void>();

  const findSession = (tokenHash: string) =>
    db
      .selectFrom('sessions')
      .innerJoin('users', 'users.id', 'sessions.userId')
      .innerJoin('memberships', 'memberships.userId', 'users.id')
      .innerJoin('organisations', 'organisations.id', 'memberships.organisationId')
      .select([
        'users.id as userId',
        'sessions.id as sessionId',
        'sessions.keyName',
        'sessions.lastUsedAt',
        'users.email',
        'users.name',
        'users.isOperator',
      ])
      .select([
        'memberships.organisationId',
        'memberships.isManager',
        'memberships.isCreator',
        'organisations.product',
      ])
      .where('sessions.tokenHash', '=', tokenHash)
      .where((where) => where('sessions.expiresAt', 'is', null).or('sessions.expiresAt', '>', now()))
      .$if(config.parentUrl !== undefined, (query) =>
        query.where((where) => where('sessions.keyName', 'is', null).or(isVouchedFor(now()))),
      )
      .executeTakeFirst();

  async function lookUp(tokenHash: string): Promise<Person | undefined> {
    const session = await findSession(tokenHash);
    if (!session) return undefined;
    const { keyName, lastUsedAt, ...actor } = session;
    if (!lastUsedAt || now().getTime() - lastUsedAt.getTime() > LAST_USE_MS)
      await updateRow(db, 'sessions', actor.sessionId, { lastUsedAt: now() });
    return { ...actor, viaApiKey: keyName !== null, underParentPlatform: config.parentUrl !== undefined };
  }

  function recall(tokenHash: string) {
    const known = remembered.get(tokenHash);
    if (known) return known;
    const person = lookUp(tokenHash);
    remembered.set(tokenHash, person);
    person.catch(() => remembered.delete(tokenHash));
    return person;
  }

  async function actorForHash(tokenHash: string): Promise<Actor | undefined> {
    const person = await recall(tokenHash);
    return person && { ...person, at: now() };
  }

  return {
    actorFor: async (token: string | undefined) => (token ? actorForHash(hashToken(token)) : undefined),

    actorForHash,

    async actorOfSession(sessionId: string) {
      const session = await selectRow(db, 'sessions', sessionId).executeTakeFirst();
      const actor = session && (await actorForHash(session.tokenHash));
      if (!actor) throw new ApiError('bad_signature', 'The sign-in that asked for this address has ended');
      return actor;
    },

    accessChanged(userIds?: string[]) {
      remembered.clear();
      const named = userIds && new Set<string | undefined>(userIds);
      for (const { userId, check } of listeners) if (!named || named.has(userId)) check();
      for (const follow of followers) follow(userIds);
    },

    onEveryAccessChange(follow: (userIds: string[] | undefined) => void) {
      followers.add(follow);
      return () => void followers.delete(follow);
    },

    onAccessChange(userId: string | undefined, check: () => void) {
      const listener = { userId, check };
      listeners.add(listener);
      return () => void listeners.delete(listener);
    },
  };
}
