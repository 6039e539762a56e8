import { z } from 'zod';
import { rangePermission } from '../../access.ts';

export const person = z.object({ userId: z.string(), name: z.string(), email: z.string() });
export type Person = z.infer<typeof person>;

export const userSummary = person.extend({
  isPending: z.boolean().describe('Invited, and yet to sign in'),
  isOperator: z.boolean(),
  isManager: z.boolean(),
  isCreator: z.boolean(),
  isMFAEnabled: z.boolean(),
  labCount: z.number().describe('How many ranges they were given a permission on'),
  canChange: z.boolean().describe("False for an account more privileged than the caller's"),
});
export type UserSummary = z.infer<typeof userSummary>;

export const user = userSummary.extend({
  ranges: z.array(z.object({ vpcId: z.string(), name: z.string(), permission: rangePermission })),
});
export type UserDetails = z.infer<typeof user>;

export const mailFailure = z
  .string()
  .optional()
  .describe('Why the mail did not go, if there is a mail server');

export const invite = z.object({
  userId: z.string(),
  email: z.string(),
  temporaryPassword: z.string().optional().describe('Only if no mail has carried it, and only this once'),
  mailFailure,
});
export type Invite = z.infer<typeof invite>;
