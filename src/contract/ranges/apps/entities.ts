import { z } from 'zod';
import type { Problem } from '../../fields.ts';

export const MAX_APPS = 100;
export const TOO_MANY_APPS = `A range can have at most ${MAX_APPS} apps`;

export const NO_APP_NAME = 'App Name Required.';
export const NO_APP_URL = 'App URL Required.';

function appUrlProblem(text: string): Problem {
  if (!text) return NO_APP_URL;
  if (!/^https?:\/\//i.test(text)) return 'App URL must start with http(s)://';
  if (!URL.canParse(text)) return 'App URL is not a valid address';
  const { username, password } = new URL(text);
  return username || password ? 'App URL cannot hold a user name or password' : undefined;
}

export const appUrl = z
  .string(NO_APP_URL)
  .trim()
  .max(2000, 'App URL must be at most 2000 characters')
  .superRefine((text, context) => {
    const message = appUrlProblem(text);
    if (message) context.addIssue({ code: 'custom', message });
  })
  .describe("As a system in the range would type it. Its host is a system's name or address");

export const app = z.object({
  Id: z.string(),
  Name: z.string(),
  Description: z.string(),
  Url: z.string(),
  Attacker: z.boolean().describe('Whether users with Limited permission reach it'),
  InstanceId: z.string().optional().describe('The system that serves it, if the caller can see that'),
  Unavailable: z.string().optional().describe('Why it cannot be opened now'),
});
export type App = z.infer<typeof app>;
