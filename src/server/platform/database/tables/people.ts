import type { Generated } from 'kysely';
import type { Pausable } from '../../../../contract/operator/paused.ts';
import type { OptionalJson } from '../columns.ts';

export interface PeopleTables {
  /** Exactly one row. */
  installationSettings: {
    /** Per hour, by system type. */
    localPrices: OptionalJson<Record<string, number>>;
    egressAllowed: Generated<string[]>;
    paused: Generated<Pausable[]>;
    databaseId: Generated<string>;
  };
  auditEntries: {
    id: Generated<string>;
    at: Date;
    /** Null, like the user, for a failed sign-in that names no account. */
    organisationId: string | null;
    userId: string | null;
    email: string;
    address: string;
    /** The endpoint's path. */
    action: string;
    /** `success`, `unfinished`, or the code of the refusal. */
    outcome: string;
    target: string;
    details: string;
  };
}
