import { z } from 'zod';
import { anyone, withAbility } from '../../access.ts';
import { get, post } from '../../endpoint.ts';
import { id, nothing } from '../../fields.ts';
import {
  awsAccount,
  awsRegion,
  awsSetup,
  DEFAULT_AWS_REGION,
  orphan,
  roleArn,
  stackArn,
  uncheckedRegion,
} from './entities.ts';

const access = withAbility('canConnectAws');
const inRegion = z.object({ Region: awsRegion.default(DEFAULT_AWS_REGION) });
const connected = z.object({ AccountId: z.string() });

export const getAws = get('aws', {
  summary: "The organisation's AWS account, or the set-up that waits for one",
  access,
  input: nothing,
  output: z.object({ Account: awsAccount.optional(), Setup: awsSetup.optional() }),
});

export const beginAwsSetup = post('aws/setup', {
  summary: 'Begin to connect an AWS account. This is when the server first looks for its own credentials',
  access,
  input: inRegion,
  output: awsSetup,
});

export const cancelAwsSetup = post('aws/setup/cancel', {
  summary: 'Stop waiting for the stack',
  access,
  input: nothing,
  output: nothing,
});

export const getRoleTemplate = get('aws/template', {
  summary: "The role's CloudFormation template, filled in for the set-up under way or the connected role",
  access,
  input: nothing,
  output: z.object({ Template: z.string().describe('YAML') }),
});

export const connectRole = post('aws/role', {
  summary: 'Finish the set-up with the ARN of the role',
  access,
  input: z.object({ RoleArn: roleArn }),
  output: connected,
});

export const reportStack = post('aws/callback', {
  summary: 'Finish a set-up. The stack makes this call, with the one-time token that it was given',
  access: anyone,
  input: z.object({ ExternalId: id, Token: z.string().max(200), RoleArn: roleArn, StackId: stackArn }),
  output: nothing,
});

export const connectOwnAccount = post('aws/own-credentials', {
  summary: "Run the operator's organisation's ranges with the server's own AWS credentials, and no role",
  access: withAbility('canOperate'),
  input: inRegion,
  output: connected,
});

export const setAwsRegions = post('aws/regions', {
  summary: 'Choose the regions that can host ranges. One that holds ranges, templates or images must stay',
  access,
  input: z.object({ Regions: z.array(awsRegion).min(1, 'Choose at least one region').max(50) }),
  output: nothing,
});

export const forgetAws = post('aws/forget', {
  summary:
    'Delete the templates and images in the account, and forget it. Refused while it has ranges, and safe to repeat',
  access,
  input: z.object({
    Abandon: z
      .boolean()
      .default(false)
      .describe('Forget its ranges too, and call AWS for nothing. Whatever is there stays, and is billed'),
  }),
  output: nothing,
});

export const listOrphans = get('aws/orphans', {
  summary:
    "What carries the organisation's tag in any region, and belongs to no range, snapshot, template or image",
  access,
  input: nothing,
  output: z.object({
    Orphans: z.array(orphan),
    Unchecked: z
      .array(uncheckedRegion)
      .describe('Regions that are not chosen for hosting, and would not be listed'),
  }),
});

export const removeOrphans = post('aws/orphans/remove', {
  summary: 'Remove orphans from AWS. Each is checked again first',
  access,
  input: z.object({ Owners: z.array(id).min(1).max(1000).describe('From `aws/orphans`') }),
  output: z.object({ Removed: z.number().describe('How many resources') }),
});
