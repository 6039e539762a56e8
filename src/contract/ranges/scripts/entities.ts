import { z } from 'zod';
import type { Problem } from '../../fields.ts';

export const MAX_SCRIPT_LENGTH = 65_536;
export const MAX_PARAMETERS = 64;

const NAME_MESSAGE = 'Use letters, digits and underscores, and do not start with a digit';

/** An environment variable of every launch script in a range. */
export const scriptParameter = z.object({
  Name: z
    .string()
    .trim()
    .max(64, 'Name must be at most 64 characters')
    .regex(/^(?!__proto__$)[A-Za-z_]\w*$/, NAME_MESSAGE),
  Value: z.string().max(4096, 'Value must be at most 4096 characters').default(''),
  Description: z.string().trim().max(255, 'Description must be at most 255 characters').default(''),
});
export type ScriptParameter = z.output<typeof scriptParameter>;

export const scriptProblems = ({ Type, Source, Setup }: Record<'Type' | 'Source' | 'Setup', string>) => ({
  Source: Source.trim() || Setup.trim() ? undefined : 'Enter a script',
  Type: Type !== 'ssh' && Setup.trim() ? 'A set-up cannot go with a PowerShell script' : undefined,
});

/** `after` gives, for each system, the systems that its script waits for. */
export function scriptOrderProblem(systemId: string, after: ReadonlyMap<string, readonly string[]>): Problem {
  // A set visits what is added while it is being walked.
  const earlier = new Set(after.get(systemId));
  for (const id of earlier) for (const next of after.get(id) ?? []) earlier.add(next);
  return earlier.has(systemId) ? 'These scripts would wait for each other for ever' : undefined;
}
