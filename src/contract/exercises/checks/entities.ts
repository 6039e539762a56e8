import { z } from 'zod';
import { teamScript, teamSystem } from '../flags/scripts.ts';

export const DEFAULT_INTERVAL_SECONDS = 60;
export const DEFAULT_TIMEOUT_SECONDS = 10;

const between = (least: number, most: number) => {
  const message = `Enter a whole number from ${least} to ${most.toLocaleString('en')}`;
  return z.int(message).min(least, message).max(most, message);
};

const text = z.string().max(1000, 'Enter at most 1,000 characters').default('');

const common = z.object({
  System: teamSystem,
  Interval: between(0, 86_400).default(0).describe('Seconds from one round to the next. 0: on demand only'),
  Timeout: between(1, 120).default(DEFAULT_TIMEOUT_SECONDS).describe('Seconds for the reply or the script'),
});

const onPort = common.extend({ Port: between(1, 65_535) });

const httpCheck = onPort.extend({
  Type: z.literal('http'),
  Tls: z.boolean().default(false).describe('HTTPS. Any certificate is accepted'),
  Path: z
    .string()
    .trim()
    .max(2000, 'A path can have at most 2,000 characters')
    .regex(/^\/[!-~]*$/, 'Start with a slash, and percent-encode spaces and accents')
    .default('/'),
  Status: between(200, 599).default(200).describe('Redirects are not followed'),
  Contains: text.describe('The body must have this text'),
  Lacks: text.describe('The body must not have this text'),
});
export type HttpCheck = z.output<typeof httpCheck>;

/** What a task looks at in each team's range. */
export const check = z.discriminatedUnion(
  'Type',
  [
    onPort.extend({ Type: z.literal('open') }),
    onPort.extend({ Type: z.literal('closed') }),
    httpCheck,
    common.extend({ Type: z.literal('script'), ...teamScript.shape }),
  ],
  'Choose open, closed, http or script',
);
export type Check = z.output<typeof check>;
