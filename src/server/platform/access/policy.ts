import { sql } from 'kysely';
import type { GlobalAbilities, RangeAbilities, RangePermission } from '../../../contract/access.ts';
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
  /** Whoever asked for a signed address, as they stand now. It refuses if their sign-in has ended. */
  actorOfSession(sessionId: string): Promise<Actor>;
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

/** What someone is, whether or not they are signed in. */
type Standing = Pick<Actor, 'organisationId' | 'product' | 'isOperator' | 'isManager' | 'isCreator'>;

export const manages = (actor: Standing) => actor.isManager || actor.isOperator;

const creates = (actor: Standing) => actor.isCreator || manages(actor);

/** The community product is for one person, and has nothing that concerns other users. */
export const hasUsers = ({ product }: Pick<Actor, 'product'>) => product !== 'community';

export function globalAbilitiesOf(actor: Actor): GlobalAbilities {
  return {
    canViewSettings: true,
    canSignOut: !actor.underParentPlatform,
    canLaunchRanges: creates(actor),
    canViewRangeTemplates: creates(actor),
    canViewUserManagement: manages(actor) && hasUsers(actor),
    canViewAuditLog: manages(actor),
    canViewEvents: manages(actor),
    canViewTeamSimScenarios: manages(actor),
    canCreateDynamicFlags: manages(actor),
    canManagePlaybooks: manages(actor),
    canConnectAws: manages(actor),
    canForceDeleteLabs: actor.isOperator,
    canOperate: actor.isOperator,
  };
}

interface RangeFacts {
  organisationId: string;
  teamSim: boolean;
  /** What the actor was granted on it, if anything. */
  permission: RangePermission | null;
}

export function rangeAbilitiesOf(actor: Standing, range: RangeFacts): RangeAbilities {
  const granted = manages(actor) ? 'edit' : range.permission;
  const permission = range.organisationId === actor.organisationId ? granted : null;
  const canEdit = permission === 'edit';
  const canView = canEdit || permission === 'view';
  return {
    canAccess: permission !== null,
    canView,
    canEdit,
    canTemplate: canEdit && creates(actor) && !range.teamSim,
    canRelaunch: canEdit,
    canCreateAdminConfig: canEdit,
    canViewPermissions: canView && hasUsers(actor),
    canEditPermissions: canEdit && hasUsers(actor),
    canWatchTerminals: canEdit && manages(actor) && hasUsers(actor),
  };
}

/** Nobody resets, edits or removes an account more privileged than their own. */
export const mayChangeAccount = (actor: Actor, account: { isOperator: boolean }) =>
  account.isOperator ? actor.isOperator : manages(actor);

export const seesSystem = (abilities: RangeAbilities, system: { attacker: boolean }) =>
  abilities.canView || system.attacker;
