import { z } from 'zod';

/** The regions that every account has without opting in. */
export const AWS_REGIONS = {
  'us-east-1': 'N. Virginia',
  'us-east-2': 'Ohio',
  'us-west-1': 'N. California',
  'us-west-2': 'Oregon',
  'ca-central-1': 'Canada',
  'sa-east-1': 'São Paulo',
  'eu-west-1': 'Ireland',
  'eu-west-2': 'London',
  'eu-west-3': 'Paris',
  'eu-central-1': 'Frankfurt',
  'eu-north-1': 'Stockholm',
  'ap-south-1': 'Mumbai',
  'ap-southeast-1': 'Singapore',
  'ap-southeast-2': 'Sydney',
  'ap-northeast-1': 'Tokyo',
  'ap-northeast-2': 'Seoul',
  'ap-northeast-3': 'Osaka',
} as const;

export type AwsRegion = keyof typeof AWS_REGIONS;
export const DEFAULT_AWS_REGION: AwsRegion = 'us-east-1';

export const awsRegion = z.enum(Object.keys(AWS_REGIONS) as AwsRegion[], 'Choose a region from the list');

const BAD_ROLE = "Enter a role's ARN, such as arn:aws:iam::123456789012:role/name";

export const roleArn = z
  .string(BAD_ROLE)
  .trim()
  .max(2048, BAD_ROLE)
  .regex(/^arn:aws:iam::\d{12}:role\/[\w+=,.@/-]+$/, BAD_ROLE);

export const stackArn = z
  .string()
  .max(512)
  .regex(/^arn:aws:cloudformation:[a-z\d-]+:\d{12}:stack\/[A-Za-z][A-Za-z\d-]*\/[\da-f-]+$/);

export function partsOfArn(arn: string) {
  const [region = '', accountId = ''] = arn.split(':').slice(3);
  return { region, accountId };
}

export const awsSetup = z.object({
  Region: awsRegion,
  ExternalId: z.string().describe('What the role must demand of whoever assumes it'),
  SetupUrl: z.string().describe('The page of the AWS console that makes the stack'),
  QuickCreate: z.boolean().describe('That page has the template already. Otherwise upload `aws/template`'),
  CallsBack: z.boolean().describe('The stack reports its role. Otherwise give it to `aws/role`'),
  Failure: z.string().optional().describe('Why the role that the stack last reported was refused'),
});
export type AwsSetup = z.infer<typeof awsSetup>;

const holdings = z.object({ Ranges: z.number(), Templates: z.number(), Images: z.number() });
export type AwsHoldings = z.infer<typeof holdings>;

const billed = z.object({
  Region: awsRegion,
  Instances: z.number().describe('Those that run, with admin boxes'),
  DiskGb: z.number(),
  Addresses: z.number().describe('Elastic IPs'),
  Amis: z.number(),
  Cost: z.number().describe('An estimate for each hour of the instances and disks'),
});
export type AwsBilled = z.infer<typeof billed>;

export const awsAccount = z.object({
  AccountId: z.string(),
  RoleArn: z.string().optional().describe("Absent when the server's own credentials are used"),
  StackId: z.string().optional().describe('Known when the stack called back'),
  StackUrl: z.string().optional(),
  Regions: z.array(awsRegion).describe('The first is the default'),
  Holdings: holdings.describe('What the organisation keeps in the account'),
  Billed: z.array(billed).describe('What AWS bills for those holdings, in each region that has any'),
});
export type AwsAccount = z.infer<typeof awsAccount>;

export const orphan = z.object({
  Region: awsRegion,
  Id: z.string().describe('The id that AWS knows it by'),
  Kind: z.string(),
  Owner: z.string().describe('The id of the range or the saved disk that it was made for'),
});
export type Orphan = z.infer<typeof orphan>;

export const uncheckedRegion = z.object({ Region: awsRegion, Cause: z.string() });
export type UncheckedRegion = z.infer<typeof uncheckedRegion>;
