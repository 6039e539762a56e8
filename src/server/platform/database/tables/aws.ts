import type { Generated, Selectable } from 'kysely';
import type { AwsRegion } from '../../../../contract/hosts/aws/entities.ts';
import type { HostCapabilities, HostKind } from '../../../../contract/hosts/hosting.ts';
import type { Json } from '../database.ts';

export interface AwsTables {
  hosts: {
    id: string;
    kind: HostKind;
    name: string;
    organisationId: string | null;
    capabilities: Json<HostCapabilities>;
  };
  hostGrants: { organisationId: string; hostId: string };
  awsSetups: {
    organisationId: string;
    externalId: string;
    region: AwsRegion;
    /** The account of the server's own credentials, which the role is to trust. */
    serverAccountId: string;
    /** Lets the stack call back, once. */
    sealedToken: string;
    /** Null unless someone is waiting for a stack. */
    expiresAt: Date | null;
    failure: string | null;
  };
  awsAccounts: {
    organisationId: string;
    accountId: string;
    /** Both are null for the server's own credentials. */
    roleArn: string | null;
    externalId: string | null;
    stackId: string | null;
    stackRegion: string | null;
    regions: AwsRegion[];
    sealedLaunchKey: string;
  };
  /** A saved disk in an account or region other than its own. It keeps its id there. */
  diskCopies: {
    savedDiskId: string;
    host: string;
    status: Generated<'pending' | 'ready' | 'failed'>;
    failure: string | null;
  };
}

export type AwsSetupRow = Selectable<AwsTables['awsSetups']>;
export type AwsAccountRow = Selectable<AwsTables['awsAccounts']>;
