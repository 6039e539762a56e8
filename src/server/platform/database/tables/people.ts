import type { Generated, GeneratedAlways } from 'kysely';
import type { Pausable } from '../../../../contract/installation/operator/paused.ts';
import type { Product } from '../../../../contract/people/auth/endpoints.ts';
import type { OptionalJson } from '../database.ts';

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
  organisations: {
    id: string;
    name: string;
    product: Product;
    /** Whether its ranges may run on this machine. */
    /** It may run no containers there. */
    vmOnly: Generated<boolean>;
    ansiblePlaybooks: Generated<boolean>;
    suggestedLabs: Generated<boolean>;
    /** How many VPN configs a user may have in a range. */
    certLimit: Generated<number>;
    ramLimitGb: number | null;
    vcpuLimit: number | null;
    /** For snapshots, templates and images together. */
    storageLimitGb: number | null;
    fullSnapshotLimit: Generated<number>;
    createdAt: Generated<Date>;
  };
  users: {
    id: string;
    email: string;
    name: string;
    passwordHash: string | null;
    isOperator: Generated<boolean>;
    /** Invited, and yet to sign in and choose a password. */
    isPending: Generated<boolean>;
    /** Its maker typed the address, and nobody has shown that it is theirs. */
    isEmailUnproven: Generated<boolean>;
    /** Set while the password is a temporary one, which signs in only to be replaced. */
    passwordExpiresAt: Date | null;
    /** Sealed, like the candidate, which waits for its first code. */
    totpSecret: string | null;
    totpCandidate: string | null;
    /** The time step of the last code accepted. No code at or before it works again. */
    totpLastStep: Generated<number>;
    isMfaEnabled: GeneratedAlways<boolean>;
    /** The account's id in the parent platform's SCIM directory. */
    directoryId: string | null;
    /** When a parent platform last confirmed that it has this user. Null once that has lapsed. */
    vouchedAt: Generated<Date | null>;
    createdAt: Generated<Date>;
  };
  memberships: {
    userId: string;
    organisationId: string;
    isManager: Generated<boolean>;
    isCreator: Generated<boolean>;
  };
  sessions: {
    id: string;
    tokenHash: string;
    userId: string;
    createdAt: Generated<Date>;
    expiresAt: Date | null;
    /** Set for an API key, which is a session that its owner named. */
    keyName: string | null;
    userAgent: string | null;
    address: string | null;
    lastUsedAt: Date | null;
  };
  /** Half-finished sign-ins. They are kept apart from sessions, so that their tokens open nothing else. */
  signInChallenges: {
    tokenHash: string;
    userId: string;
    due: 'totpRequired' | 'newPasswordRequired';
    expiresAt: Date;
  };
  resetCodes: {
    userId: string;
    /** Sealed: a hash of eight digits would hide nothing. */
    code: string;
    guesses: Generated<number>;
    expiresAt: Date;
  };
  recoveryCodes: { userId: string; codeHash: string };
  spentRecoveryLinks: { id: string; expiresAt: Date };
  /** Who an account is at an OpenID Connect provider. */
  identities: { issuer: string; subject: string; userId: string };
}
