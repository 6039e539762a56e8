import * as api from '../../../src/contract/hosts/aws/endpoints.ts';
import { getHostChoices } from '../../../src/contract/hosts/hosting.ts';
import { resumePaused } from '../../../src/contract/installation/operator/paused.ts';
import { expectation, type Role } from '../world.ts';

// This server has no way to AWS, and no organisation has an account.
const managers = {
  allowed: ['outsider', 'manager', 'operator'] as Role[],
  readOnly: true,
  input: () => ({}),
};
const withoutAccount = { ...managers, passesWith: 'wrong_state' } as const;
const RoleArn = 'arn:aws:iam::123456789012:role/tiltyard';
const StackId = 'arn:aws:cloudformation:us-east-1:123456789012:stack/tiltyard/0a1b';

export default [
  expectation(api.getAws, managers),
  expectation(api.beginAwsSetup, { ...managers, passesWith: 'hosting_unavailable' }),
  expectation(api.cancelAwsSetup, managers),
  expectation(api.getRoleTemplate, withoutAccount),
  expectation(api.connectRole, { ...withoutAccount, input: () => ({ RoleArn }) }),
  expectation(api.reportStack, {
    allowed: 'signedOut',
    input: () => ({ ExternalId: 'unknown', Token: 'unknown', RoleArn, StackId }),
    passesWith: 'not_found',
  }),
  expectation(api.connectOwnAccount, { ...managers, allowed: 'operator', passesWith: 'hosting_unavailable' }),
  expectation(api.setAwsRegions, { ...withoutAccount, input: () => ({ Regions: ['us-east-1' as const] }) }),
  expectation(api.forgetAws, withoutAccount),
  expectation(api.listOrphans, withoutAccount),
  expectation(api.removeOrphans, { ...withoutAccount, input: () => ({ Owners: ['vpc-0'] }) }),
  expectation(resumePaused, { allowed: 'operator', input: () => ({ What: 'aws' as const }) }),
  expectation(getHostChoices, { allowed: ['outsider', 'creator', 'manager', 'operator'], input: () => ({}) }),
];
