import type { EC2ClientConfig } from '@aws-sdk/client-ec2';
import type { Catalog } from './catalog/catalog.ts';

/** One account in one region. */
export interface AwsAccess {
  region: string;
  /** Required, so that the SDK never goes looking for any. */
  credentials: NonNullable<EC2ClientConfig['credentials']>;
  /** Instead of AWS's own. */
  endpoint?: string;
}

export interface AwsOptions extends AwsAccess {
  id: string;
  name: string;
  /** Goes on everything as a tag. What carries another's, or none, is never changed or removed. */
  installationId: string;
  catalog: Catalog;
  /**
   * From `generateLaunchKey`, and kept for as long as there are ranges. It signs in to admin boxes and to
   * new systems, and opens Windows passwords.
   */
  launchKey: string;
}
