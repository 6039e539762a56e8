import type { Generated } from 'kysely';
import type { PlantingStatus } from '../../../../contract/team-ranges/entities.ts';

export interface EventRangeColumns {
  selfLaunch: Generated<boolean>;
  selfReset: Generated<boolean>;
  rangeInternet: Generated<boolean>;
  /** How long before the start every team's range is launched. Null for no schedule. */
  launchLeadMinutes: number | null;
  /** The region that new ranges go to. Null for the template's usual host. */
  rangeHost: string | null;
  rehearsalRangeId: string | null;
}

export interface TeamLaunchColumns {
  launchQueuedAt: Date | null;
  /** Why the last queued launch did not begin. */
  launchRefusal: string | null;
  launchedFor: Date | null;
}

export interface RangeTeamColumns {
  eventId: string | null;
  teamId: string | null;
  /** Follows the event's `closesAt`. Auto-off counts from there at the earliest. */
  eventEndsAt: Date | null;
  /** As its event did at the launch. It keeps the Internet switch off, also once the event is gone. */
  containsMalware: Generated<boolean>;
}

interface Planting {
  rangeId: string;
  flagId: string;
  address: string;
  sealedConfig: string;
  revision: Generated<number>;
  operationId: string;
  systemId: string | null;
  diskGeneration: number | null;
  failure: string | null;
  output: Generated<string>;
}

export interface TeamRangeTables {
  plantings: Planting;
  /** A view. The target is the system that has the address now. */
  plantingStates: Planting & { targetId: string | null; targetName: string | null; status: PlantingStatus };
}
