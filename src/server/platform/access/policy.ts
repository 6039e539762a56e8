// Every ability derives from the two functions here. Each role has all that the roles below it have.
import type { GlobalAbilities, RangeAbilities, RangePermission } from '../../../contract/access.ts';
import type { Actor } from './actor.ts';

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
