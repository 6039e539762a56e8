import { z } from 'zod';
import { rangeAbilities } from '../../access.ts';
import { eventFields } from '../../exercises/team-ranges/entities.ts';
import { epochMs } from '../../fields.ts';
import { app } from '../apps/entities.ts';
import { ownedDocuments } from '../documents/entities.ts';
import { vpnParams } from '../network/dns.ts';
import { firewallRule } from '../network/rules.ts';
import { scriptParameter } from '../scripts/entities.ts';
import { snapshot } from '../snapshots/entities.ts';
import { system } from '../systems/entities.ts';
import { vpnConfig } from '../vpn/entities.ts';
import { rangeState } from './states.ts';

const usage = z.object({ usage: z.number(), limit: z.number().optional() });

/** RAM is in GB. Only systems that are on count. */
export const resources = z.object({ RAM: usage, vCPU: usage });
export type Resources = z.infer<typeof resources>;

const subnet = z.object({
  Id: z.string(),
  Name: z.string(),
  Description: z.string(),
  CidrBlock: z.string(),
  Admin: z.boolean(),
  Inbound: z.array(firewallRule),
  Outbound: z.array(firewallRule),
  Version: z.number().describe('Rises with every save'),
});
export type Subnet = z.infer<typeof subnet>;

export const rangeSummary = z.object({
  VpcId: z.string(),
  Name: z.string(),
  Description: z.string(),
  State: rangeState,
  LastChange: epochMs,
  Pending: z.boolean().describe('Whether work is under way in the range'),
  PartlyStopped: z.boolean().describe('Some of its systems are on, and others could be started'),
  Failure: z.string().optional().describe('Why the network could not be made, or the range not be deleted'),
  VpcCidr: z.string(),
  Host: z.string().describe('Where it runs: `local` for this machine, or an AWS region'),
  SystemCount: z.number().describe('Without the Admin Box'),
  Legacy: z.boolean(),
  TeamSim: z.boolean().describe("It is a team's range in an event that was made from a scenario"),
  EventId: z.string().optional(),
  TeamId: z.string().optional(),
  resources,
  abilities: rangeAbilities,
});
export type RangeSummary = z.infer<typeof rangeSummary>;

export const range = rangeSummary.extend({
  ...ownedDocuments.shape,
  ...eventFields.shape,
  Systems: z.array(system),
  UnlaunchedSystems: z.array(z.string()).describe('The ids of the systems that have not come up yet'),
  LabApps: z.array(app).describe('Only the Attacker ones for users with Limited permission'),
  Subnets: z.array(subnet).describe('Empty for users with Limited permission'),
  AdminBoxOn: z.boolean().describe('Consoles work only while it is'),
  AttackerInterface: z.string(),
  Internet: z.boolean(),
  ContainsMalware: z
    .boolean()
    .optional()
    .describe('It holds the disks of a scenario that does, so `Internet` cannot be turned on'),
  EgressOff: z
    .boolean()
    .describe('The operator has closed the way out for every range, whatever its switch says'),
  AutoOff: z.number().describe('Idle hours after which the range stops. 0 for never'),
  Minutes: z.number().optional().describe('What remains of them. Absent when disabled, or the range is off'),
  Runtime: z.number().optional().describe('The same as Minutes'),
  VPNConfigs: z.array(vpnConfig).describe("The caller's own"),
  VpnParams: z.object({ Admin: vpnParams, User: vpnParams }),
  DhcpParams: z.object({ Domain: z.string(), DnsServers: z.array(z.string()) }),
  LaunchInfo: z.object({
    Time: epochMs,
    UserId: z.string().optional(),
    UserName: z.string().optional().describe('Absent with Limited permission, and in the community product'),
    Template: z.string().optional().describe('Its id, for as long as it exists'),
    TemplateName: z.string().optional(),
    TemplateVersion: z.number().optional(),
  }),
  LaunchScriptParams: z.array(scriptParameter).describe('Empty without Editing permission'),
  LaunchScriptParamsVersion: z.string(),
  Snapshots: z
    .array(snapshot)
    .describe('The full ones, oldest first. Empty for users with Limited permission'),
  FullLabSnapLimit: z.number(),
  Prompts: z.object({
    connectToSystem: z.boolean().describe('The caller has not yet connected in this range'),
  }),
  OperationId: z.string().describe('The latest work on the range as a whole'),
});
export type Range = z.infer<typeof range>;
