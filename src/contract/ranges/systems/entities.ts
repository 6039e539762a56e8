import { z } from 'zod';
import { epochMs } from '../../fields.ts';
import { playbookName } from '../playbooks/entities.ts';
import { snapshot } from '../snapshots/entities.ts';
import { credential } from './credentials.ts';
import { powerState, systemState } from './states.ts';
import { systemKind } from './virtual-machines.ts';

export const scriptType = z.enum(['ssh', 'powershell']);
export type ScriptType = z.infer<typeof scriptType>;

export const scriptResult = z.enum(['not run', 'pending', 'running', 'succeeded', 'failed', 'interrupted']);
export type ScriptResult = z.infer<typeof scriptResult>;

export const system = z.object({
  InstanceId: z.string(),
  Name: z.string(),
  Hostname: z.string(),
  State: systemState,
  EC2State: powerState,
  LastChange: epochMs,
  Failure: z.string().optional().describe('Why the state is `launch failed`'),
  OS: z.string(),
  ImageId: z.string(),
  Kind: systemKind,
  Emulated: z.boolean().optional().describe('A virtual machine on a host without KVM, which is slow'),
  HasScreen: z.boolean().describe('Its own screen can be opened, whatever runs on it'),
  Type: z.string(),
  DiskSize: z.number().describe('GB'),
  Cost: z.number().optional().describe('Per hour. Absent when the type has no price'),
  resources: z.object({ RAM: z.number().describe('GB'), vCPU: z.number() }),
  IpAddress: z.string(),
  NetworkInterfaces: z.array(z.object({ SubnetId: z.string(), IpAddress: z.string() })),
  AdminBox: z.boolean(),
  Attacker: z.boolean(),
  KernelAccess: z.boolean(),
  Guacamole: credential.optional().describe('How its console signs in. Absent for a system with no console'),
  RetrievingCredentials: z.boolean().optional().describe('AWS has yet to give its Windows password'),
  CredCaching: z.array(credential).describe('Empty for users with Limited permission'),
  CredCachingVersion: z.string(),
  ConsoleProtocol: z.enum(['SSH', 'RDP', 'VNC']).optional().describe('Absent for a system with no console'),
  LaunchInfo: z.object({ Time: epochMs, UserId: z.string().optional() }),
  LaunchScript: z
    .object({
      Id: z.string(),
      Type: scriptType,
      Result: scriptResult,
      OutputId: z.string().optional().describe('The `scriptId` of its output, once it has begun to run'),
    })
    .optional(),
  Playbooks: z.array(playbookName).optional().describe('Those that the caller may run on it'),
  LaunchPlaybooks: z.array(playbookName.extend({ Variables: z.record(z.string(), z.string()) })).optional(),
  FailedPlaybook: z
    .object({ JobId: z.string(), Name: z.string() })
    .optional()
    .describe('One that failed its launch'),
  Snapshots: z.array(snapshot).optional().describe('Oldest first. Absent for users with Limited permission'),
  OriginalSnap: z.literal('needed').optional().describe('Its `original` has not been taken yet'),
  OperationId: z.string().describe('The latest work on this system'),
});
export type System = z.infer<typeof system>;

export const image = z.object({
  Id: z.string(),
  Name: z.string(),
  OS: z
    .string()
    .optional()
    .describe('What a custom image runs, which decides its price. Otherwise the name says it'),
  Category: z.string(),
  Kind: systemKind,
  Description: z.string(),
  DiskSize: z.number().describe('The least disk it needs, in GB'),
  Pending: z.boolean().describe('Still being made. A system added now waits for it'),
  BuiltOnFirstUse: z.boolean().optional().describe('Not made yet. The first system to use it waits for that'),
  FetchesTools: z.boolean().optional().describe('It needs the Internet at its first boot, for its tools'),
  Progress: z.string().optional().describe('What is being done, while pending'),
  Failure: z.string().optional().describe('Why the last try to make it failed'),
  Custom: z.object({ canDelete: z.boolean() }).optional().describe('Made from a system of the organisation'),
});
export type Image = z.infer<typeof image>;

export const systemType = z.object({
  Id: z.string(),
  vCPU: z.number(),
  RAM: z.number().describe('GB'),
  Price: z.number().optional().describe('Per hour'),
  WindowsPrice: z.number().optional().describe('Per hour, with the licence'),
});
export type SystemType = z.infer<typeof systemType>;
