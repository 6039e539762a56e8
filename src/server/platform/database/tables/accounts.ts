import type { Generated, GeneratedAlways } from 'kysely';
import type { Product } from '../../../../contract/auth/endpoints.ts';

export interface AccountTables {
  organisations: {
    id: string;
    name: string;
    product: Product;
    /** Whether its ranges may run on this machine. */
    localHost: Generated<boolean>;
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
}
