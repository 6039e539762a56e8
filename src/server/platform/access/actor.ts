import { sql } from 'kysely';
import type { Product } from '../../../contract/people/auth/endpoints.ts';

/** Whoever is signed in, with all that the policy needs to know about them. */
export interface Actor {
  userId: string;
  sessionId: string;
  viaApiKey: boolean;
  underParentPlatform: boolean;
  email: string;
  name: string;
  organisationId: string;
  product: Product;
  isOperator: boolean;
  isManager: boolean;
  isCreator: boolean;
  /** The server's time at this call. Some access begins by the clock alone. */
  at: Date;
}

/** Turns tokens into actors, and tells open calls when access has changed. */
export interface Authenticator {
  actorFor(token: string | undefined): Promise<Actor | undefined>;
  /** For what acts on behalf of a stored sign-in, and so never has its token. */
  actorForHash(tokenHash: string): Promise<Actor | undefined>;
  /**
   * Call after a commit that takes any access away. Open streams and terminals are checked again at once.
   * Name the users where they are known: checking everyone's costs queries that a student must not be able to cause.
   */
  accessChanged(userIds?: string[]): void;
  onEveryAccessChange(follow: (userIds: string[] | undefined) => void): () => void;
  onAccessChange(userId: string | undefined, check: () => void): () => void;
}

// A parent platform does not say when it lets someone go. What outlasts a sign-in must so be vouched for again and again.
/** How long a sign-in through the parent platform lasts, and so how long its word for someone holds. */
export const VOUCHED_HOURS = 12;

/** For a query that joins `users`. */
export const isVouchedFor = (now: Date) =>
  sql<boolean>`coalesce(users.vouched_at > ${now}::timestamptz - make_interval(hours => ${VOUCHED_HOURS}), false)`;
