import type { Generated, Selectable } from 'kysely';
import type {
  Difficulty,
  ScenarioType,
  SuggestedLab,
} from '../../../../contract/exercises/scenarios/entities.ts';
import type { OptionalJson } from '../database.ts';

/** The organisation that owns the public scenarios and their templates. It never has a member. */
export const PUBLIC_ORGANISATION = 'public';

/** What an event keeps of the scenario that it was made from. */
export interface ScenarioOriginColumns {
  scenarioId: string | null;
  /** Stays when the scenario is deleted, so this is what tells that the event came from one. */
  scenarioName: string | null;
  /** The address of the system that a participant's main Connect button opens. */
  participantSystem: string | null;
  keyTakeaways: Generated<string>;
  /** Its ranges get no way out. */
  containsMalware: Generated<boolean>;
}

export interface ScenarioTables {
  scenarios: {
    id: string;
    organisationId: string;
    name: string;
    description: string;
    type: Generated<ScenarioType>;
    difficulty: Generated<Difficulty>;
    templateId: string | null;
    participantSystem: string | null;
    keyTakeaways: Generated<string>;
    containsMalware: Generated<boolean>;
    suggestedLabs: OptionalJson<SuggestedLab[]>;
    imageId: string | null;
    imageType: string | null;
    publishing: Generated<boolean>;
    publishingFailure: string | null;
    /** The scenario that this public one is a copy of. */
    originalId: string | null;
    /** The name of the folder that this public one was installed from. */
    folder: string | null;
    folderDigest: string | null;
  };
}

export type ScenarioRow = Selectable<ScenarioTables['scenarios']>;
