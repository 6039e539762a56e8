import { z } from 'zod';
import { onRange, signedIn, withAbility } from '../../access.ts';
import { get, post } from '../../endpoint.ts';
import { description, id, name, pagination, paging } from '../../fields.ts';
import { hostName } from '../../hosts/hosting.ts';
import { started } from '../operations/entities.ts';
import { range, rangeSummary, resources } from './entities.ts';

export const INTRO_RANGE_NAME = 'Introductory Range';
export const MAX_SUBNETS = 64;
export const TOO_MANY_SUBNETS = `A range can have at most ${MAX_SUBNETS} subnets`;

export const listRanges = get('labs', {
  summary: 'The ranges that the caller may open, newest first',
  access: signedIn,
  input: z.object(paging(100)),
  output: z.object({
    labs: z.array(rangeSummary.extend({ vpcId: z.string().describe('The same as VpcId') })),
    pagination,
    events: z.array(z.string()).describe('The ids of the events that the caller takes part in'),
    customerResources: resources,
    AWS: z.boolean().describe('Whether some hosting is ready, on this machine or on AWS'),
  }),
});

/** `getRangeDetails` as those see it who name a range: the reply is then always a whole one. */
export const getRange = post('lab/getdetails', {
  summary: 'A range with its subnets and systems',
  access: onRange('canAccess'),
  audit: false,
  input: z.object({ vpcId: id }),
  output: range,
});

const launchSubnet = z.object({
  name: name('Subnet must have a name'),
  cidr: z.string().trim().max(64),
  admin: z.boolean().default(false),
});

export const launchRange = post('lab/launch', {
  summary: 'Launch a blank range, the introductory one, or a copy of a template',
  access: withAbility('canLaunchRanges'),
  input: z.object({
    Name: name('Range must have a name').optional().describe('Required for a blank range'),
    Description: description.optional(),
    Host: hostName.optional().describe('`local` or an AWS region. `hosting/choices` gives the default'),
    Cidr: z.string().trim().max(64).optional().describe('Blank range: its network'),
    Subnets: z
      .array(launchSubnet)
      .max(MAX_SUBNETS, TOO_MANY_SUBNETS)
      .optional()
      .describe('Blank range. The admin subnet is added if absent'),
    AttackerInterface: z
      .string()
      .trim()
      .max(64)
      .optional()
      .describe('Blank range: where attacker VPN traffic enters'),
    LabId: id.optional().describe("The template's id"),
    type: z.literal('intro').optional(),
    Variables: z
      .record(z.string().max(64), z.string().max(4096))
      .optional()
      .describe("Introductory: `domain_name`. Template: values for its launch scripts' parameters"),
  }),
  output: started.extend({ VpcId: z.string() }),
});

export const setPower = post('lab/power', {
  summary: 'Start, stop or reboot a whole range, or some of its systems',
  access: onRange('canView'),
  input: z.object({
    VpcId: id,
    Power: z.enum(['on', 'off', 'reboot']),
    InstanceIds: z.array(id).min(1).max(1000).optional(),
  }),
  output: started,
});

export const retryRange = post('lab/retry', {
  summary: 'Try again what failed: one system, or everything in the range',
  access: onRange('canView'),
  input: z.object({ VpcId: id, InstanceId: id.optional() }),
  output: started,
});

export const getSshKey = post('lab/sshkey', {
  summary: "The range's SSH key, which signs in to its systems as root",
  access: onRange('canEdit'),
  input: z.object({ VpcId: id, Type: z.enum(['pem', 'pub']) }),
  output: z.object({ Key: z.string() }),
});

export const deleteRange = post('lab/delete', {
  summary: 'Delete a range with all its systems. It wins over any work in progress',
  access: onRange('canEdit'),
  input: z.object({ vpcId: id }),
  output: started,
});

export const forceDeleteRange = post('lab/delete/force', {
  summary: 'Remove a range from every list at once. What its host still holds goes when the host answers',
  access: withAbility('canForceDeleteLabs'),
  input: z.object({ vpcId: id }),
  output: started,
});
