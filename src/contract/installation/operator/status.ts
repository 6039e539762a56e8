import { z } from 'zod';
import { withAbility } from '../../access.ts';
import { get } from '../../endpoint.ts';
import { epochMs, nothing } from '../../fields.ts';
import { hostCheck } from '../../hosts/hosting.ts';

const bytes = z.object({
  Total: z.number(),
  Free: z.number(),
  Spare: z.number().describe('What ranges may still take. The rest of `Free` is kept for the host'),
});

const capacity = z.object({
  Memory: bytes,
  Disk: bytes,
  Cores: z.number(),
  Load: z.number().describe('The load average over one minute'),
});
export type Capacity = z.infer<typeof capacity>;

const hostStatus = z.object({
  Id: z.string().describe('`local`, or an AWS region and the organisation whose account it is'),
  Name: z.string(),
  Organisation: z.string().optional(),
  Ready: z.boolean(),
  Problems: z.array(hostCheck),
  Ranges: z.number(),
  Systems: z.number().describe('Those that are on, without admin boxes'),
  RAM: z.number().describe('GB that those systems may take'),
  vCPU: z.number(),
  Capacity: capacity.optional().describe('Absent where hosts do not fill up, and while one does not answer'),
});
export type HostStatus = z.infer<typeof hostStatus>;

const work = z.object({
  Id: z.string(),
  Title: z.string(),
  Organisation: z.string().optional().describe('Absent for a background job'),
  RangeName: z.string().optional().describe('Absent once the range is gone'),
  VpcId: z.string().optional().describe('Only if the caller may open the range'),
  Detail: z.string().describe('The stage that it is in, or why it failed'),
  Time: epochMs.describe('When it started, or failed'),
});
export type Work = z.infer<typeof work>;

const workList = z.object({ Total: z.number(), Work: z.array(work) });
export type WorkList = z.infer<typeof workList>;

const status = z.object({
  Version: z.string(),
  StartTime: epochMs,
  Database: z.enum(['embedded', 'postgresql']),
  Memory: z.number().describe("Bytes that the server's process holds"),
  Connections: z.object({
    terminals: z.number(),
    desktops: z.number(),
    tunnels: z.number(),
    streams: z.number().describe('Consoles and scoreboards that are open'),
  }),
  Hosts: z.array(hostStatus),
  Running: workList.describe('The oldest first'),
  Failures: workList.describe('Of the last 24 hours, the newest first'),
});
export type Status = z.infer<typeof status>;

export const getStatus = get('operator/status', {
  summary: "The hosts' capacity, and the running and failed work of every organisation",
  access: withAbility('canOperate'),
  input: nothing,
  output: status,
});
