import { z } from 'zod';
import { ssoFailure } from '../../../contract/people/auth/sso.ts';

const step = z.enum(['signup', 'newpass', 'resetreq', 'resetcode', 'totp', 'recoverycode']);
export type Step = z.infer<typeof step>;

export const signInSearch = z.object({
  returnTo: z.string().optional().catch(undefined),
  step: step.optional().catch(undefined),
  failure: ssoFailure.optional().catch(undefined),
});
