// What dynamic flags, checks and injects share: a script for one system of each team's range.
import { z } from 'zod';
import { isAddress } from '../../ranges/network/addresses.ts';

export const SCRIPT_TYPES = ['SSH', 'PowerShell'] as const;

/** Scripts write the type in any case. */
export const scriptType = z
  .string('Please select a remoting type')
  .transform((text) => SCRIPT_TYPES.find((type) => type.toLowerCase() === text.toLowerCase()))
  .pipe(z.enum(SCRIPT_TYPES, 'Please select a remoting type'));

export const scriptText = z
  .string('Please enter a script')
  .max(65_536, 'A script can have at most 65,536 characters')
  .refine((script) => script.trim() !== '', 'Please enter a script');

export const teamSystem = z
  .string('Please select a system')
  .trim()
  .refine(isAddress, 'Please select a system')
  .describe("The system's address in each team's range");

export const teamScript = z.object({
  ScriptType: z.enum(SCRIPT_TYPES).default('SSH'),
  Script: scriptText.describe('Runs as root, with the range key'),
});
export type TeamScript = z.output<typeof teamScript>;
