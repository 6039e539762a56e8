import type { Generated, GeneratedAlways, Selectable } from 'kysely';
import type { PlantingStatus } from '../../../../contract/exercises/team-ranges/entities.ts';
import type { ScenarioOriginColumns } from './scenarios.ts';
import type { EventControlColumns, FlagRuleColumns } from './scoring.ts';

interface EventRangeColumns {
  selfLaunch: Generated<boolean>;
  selfReset: Generated<boolean>;
  rangeInternet: Generated<boolean>;
  /** How long before the start every team's range is launched. Null for no schedule. */
  launchLeadMinutes: number | null;
  /** The region that new ranges go to. Null for the template's usual host. */
  rangeHost: string | null;
  rehearsalRangeId: string | null;
}

interface TeamLaunchColumns {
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

type AddedEventColumns = EventControlColumns & EventRangeColumns & ScenarioOriginColumns;

interface TeamAndFlag {
  teamId: string;
  flagId: string;
}

export type EventRow = Selectable<EventTables['events']>;
export type TeamRow = Selectable<EventTables['teams']>;

export interface EventTables {
  plantings: Planting;
  /** A view. The target is the system that has the address now. */
  plantingStates: Planting & { targetId: string | null; targetName: string | null; status: PlantingStatus };
  events: AddedEventColumns & {
    id: string;
    organisationId: string;
    name: string;
    description: string;
    startsAt: Date;
    endsAt: Date;
    /** The end, or the far future while the event is paused. The event has ended once this has passed. */
    closesAt: GeneratedAlways<Date>;
    templateId: string | null;
    /** The version that all its teams get. Null until the first of them is launched. */
    templateVersion: number | null;
    cleanupDelayDays: number;
    privateScoring: Generated<boolean>;
    course: Generated<boolean>;
    guessLimit: Generated<number>;
    imageId: string | null;
    imageType: string | null;
    joinCodeHash: string | null;
    sealedJoinCode: string | null;
    teamSizeLimit: Generated<number>;
    createdAt: Generated<Date>;
  };
  flagLists: {
    id: string;
    eventId: string | null;
    scenarioId: string | null;
    version: Generated<number>;
    injectsVersion: Generated<number>;
  };
  flags: FlagRuleColumns & {
    id: string;
    listId: string;
    position: number;
    name: string;
    value: number;
    hint: string;
    tags: string[];
    sealedAnswers: string;
    sealedDynamicConfig: string | null;
    sealedCheck: string | null;
  };
  teams: TeamLaunchColumns & {
    id: string;
    eventId: string;
    number: number;
    name: string;
    nameKey: string;
    hidden: Generated<boolean>;
    joinCodeHash: string | null;
    sealedJoinCode: string | null;
  };
  teamMembers: { eventId: string; teamId: string; userId: string };
  teamFlags: TeamAndFlag & { sealedValue: string };
  solves: TeamAndFlag & {
    userId: string | null;
    solvedAt: Date;
    number: Generated<string>;
    source: Generated<'submission' | 'check' | 'grant'>;
  };
  wrongGuesses: {
    id: Generated<string>;
    teamId: string;
    userId: string | null;
    text: string;
    guessedAt: Date;
    kind: Generated<'incorrect' | 'locked' | 'shared'>;
    flagId: string | null;
    ownerTeamId: string | null;
  };
  revealedHints: TeamAndFlag & {
    userId: string | null;
    revealedAt: Date;
    position: Generated<number>;
    cost: Generated<number>;
  };
  attackTechniques: { id: string; name: string; tactics: string[] };
}
