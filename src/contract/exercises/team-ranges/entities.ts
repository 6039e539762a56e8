import { z } from 'zod';
import { epochMs } from '../../fields.ts';

export const teamRangeState = z.enum([
  'Not launched',
  'Queued',
  'Launching',
  'Planting flags',
  'Ready',
  'Stopping',
  'Stopped',
  'Deleting',
  'Failed',
]);
export type TeamRangeState = z.infer<typeof teamRangeState>;

export const teamRangeAction = z.enum(['launch', 'stop', 'reset', 'plant', 'delete']);
export type TeamRangeAction = z.infer<typeof teamRangeAction>;

export const teamRange = z.object({
  TeamId: z.string(),
  Name: z.string(),
  TeamColor: z.string(),
  VpcId: z.string().optional(),
  State: teamRangeState,
  Failure: z.string().optional(),
  Systems: z.object({ Running: z.number(), Total: z.number() }).describe('Without the Admin Box'),
  Flags: z.object({ Planted: z.number(), Failed: z.number(), Total: z.number() }).describe('Dynamic flags'),
});
export type TeamRange = z.infer<typeof teamRange>;

const plantingStatus = z.enum(['waiting', 'planting', 'planted', 'failed']);
export type PlantingStatus = z.infer<typeof plantingStatus>;

export const planting = z.object({
  FlagId: z.string(),
  Name: z.string(),
  System: z.string().describe('The address that the flag names'),
  SystemName: z.string().optional(),
  Status: plantingStatus.describe('`waiting` while its system or the Admin Box is off, or has failed'),
  Failure: z.string().optional(),
  Output: z.string().describe("The end of the script's output, with `{{FLAG}}` in place of the value"),
});
export type Planting = z.infer<typeof planting>;

export const MAX_LEAD_MINUTES = 7 * 24 * 60;

export const teamRangeSettings = z.object({
  SelfLaunch: z.boolean().describe("Participants may launch their team's range"),
  SelfReset: z.boolean().describe('Participants may reset their range and its systems'),
  Internet: z.boolean(),
  ContainsMalware: z.boolean().optional().describe('Its scenario did, so `Internet` cannot be turned on'),
  Host: z.string().optional().describe("Where new ranges go. Absent for the template's usual host"),
  LaunchLeadMinutes: z.number().optional().describe('Every range is launched this long before the start'),
});
export type TeamRangeSettings = z.infer<typeof teamRangeSettings>;

export const eventVersion = z.object({
  Pinned: z
    .number()
    .optional()
    .describe('What every team gets. Absent until the first launch, which pins the newest'),
  Newest: z.number(),
  RangesBehind: z.number().describe("How many teams' ranges have another version than the newest"),
});
export type EventVersion = z.infer<typeof eventVersion>;

const demand = z.object({
  Resource: z.enum(['Memory', 'Disk', 'RAM limit', 'vCPU limit']),
  PerTeam: z.number().describe('Bytes, or a count for vCPUs'),
  Needed: z.number().describe('For the teams that are not running yet'),
  Available: z.number(),
});
export type Demand = z.infer<typeof demand>;

export const rehearsal = z.object({
  Team: teamRange,
  LaunchTime: epochMs,
  Report: z
    .object({
      LaunchMs: z.number().optional().describe('From the request until the last flag was planted'),
      OtherTeams: z.number().describe('How many are not running yet'),
      RoomFor: z.number().optional().describe('How many more would fit. Absent when nothing limits them'),
      Fits: z.boolean(),
      Demands: z.array(demand),
    })
    .optional()
    .describe('Present while the range is Ready. It is measured afresh at every call'),
});
export type Rehearsal = z.infer<typeof rehearsal>;

/** What a team's range has beyond other ranges. */
export const eventFields = z
  .object({
    EventName: z.string(),
    TeamName: z.string(),
    SelfLaunch: z.boolean(),
    SelfReset: z.boolean(),
    Scoring: z.boolean().describe('The event has flags, and the caller may see its scores'),
    ParticipantInstanceId: z.string().describe('The system that the main Connect button opens'),
  })
  .partial();
