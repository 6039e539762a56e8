import { z } from 'zod';
import { epochMs } from '../../fields.ts';

/** The reply of a call that starts long work. */
export const started = z.object({ OperationId: z.string().describe('Follow it with GET `operations/{id}`') });

const progress = z.enum(['running', 'succeeded', 'failed', 'cancelled']);
export type Progress = z.infer<typeof progress>;

const stage = z.object({
  Name: z.string(),
  InstanceId: z.string().optional().describe('Absent for a stage of the range as a whole'),
  Status: progress,
  StartTime: epochMs,
  EndTime: epochMs.optional(),
  Log: z.string(),
});
export type Stage = z.infer<typeof stage>;

export const operation = z.object({
  OperationId: z.string(),
  VpcId: z.string(),
  Title: z.string(),
  Status: progress.describe('`cancelled` when later work on the same systems took over'),
  Failure: z.string().optional(),
  Waiting: z
    .string()
    .optional()
    .describe('Why its host cannot go on with it now. It goes on when the host can'),
  StartTime: epochMs,
  EndTime: epochMs.optional(),
  Stages: z.array(stage),
});
export type Operation = z.infer<typeof operation>;
