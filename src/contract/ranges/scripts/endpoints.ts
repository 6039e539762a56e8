import { z } from 'zod';
import { onRange, onSystem } from '../../access.ts';
import { post } from '../../endpoint.ts';
import { id, nothing } from '../../fields.ts';
import { started } from '../operations/entities.ts';
import { systemIdentity } from '../systems/endpoints.ts';
import { scriptResult, scriptType } from '../systems/entities.ts';
import { MAX_PARAMETERS, MAX_SCRIPT_LENGTH, scriptParameter } from './entities.ts';

const launchScript = z.object({
  Id: z.string(),
  InstanceId: z.string(),
  Type: scriptType,
  Source: z.string().describe('Runs at every launch, also of a template'),
  Setup: z.string().describe('Builds the disk, before `Source`. It is not run again on a saved disk'),
  Built: z.boolean().describe('The disk has had its `Setup`'),
  After: z.array(z.string()).describe('The systems that must be up, with their own scripts finished'),
  Result: scriptResult,
});
export type LaunchScript = z.infer<typeof launchScript>;

const scriptText = z
  .string('Enter a script')
  .max(MAX_SCRIPT_LENGTH, `Script must be at most ${MAX_SCRIPT_LENGTH} characters`)
  .overwrite((text) => (text.trim() ? text : ''));

export const listScripts = post('lab/scripts', {
  audit: false,
  summary: "A range's launch scripts",
  access: onRange('canEdit'),
  input: z.object({ VpcId: id }),
  output: z.object({ Scripts: z.array(launchScript) }),
});

export const saveScript = post('lab/scripts/save', {
  summary: "Set a system's launch script. It runs in every range launched from a template of this one",
  access: onSystem('canEdit'),
  input: systemIdentity.extend({
    Type: scriptType.default('ssh'),
    Source: scriptText,
    Setup: scriptText.optional().describe('A shell script that builds the disk once. Absent keeps it'),
    After: z.array(id).max(1000).default([]),
  }),
  output: z.object({ ScriptId: z.string() }),
});

export const runScript = post('lab/scripts/run', {
  summary: "Run a system's launch script now",
  access: onSystem('canEdit'),
  input: systemIdentity,
  output: started,
});

export const deleteScript = post('lab/scripts/delete', {
  summary: "Delete a system's launch script",
  access: onSystem('canEdit'),
  input: systemIdentity,
  output: nothing,
});

export const getScriptOutput = post('lab/scripts/output', {
  audit: false,
  summary: "The end of a launch script's latest output",
  access: onRange('canEdit'),
  input: z.object({ vpcId: id, scriptId: id }),
  output: z.object({ Output: z.string(), Result: scriptResult }),
});

export const saveParameters = post('lab/scripts/parameters', {
  summary: "Replace the parameters of a range's launch scripts",
  access: onRange('canEdit'),
  input: z.object({
    VpcId: id,
    Parameters: z
      .array(scriptParameter)
      .max(MAX_PARAMETERS, `A range can have at most ${MAX_PARAMETERS} parameters`)
      .superRefine((parameters, context) => {
        for (const [index, { Name }] of parameters.entries()) {
          if (parameters.findIndex((other) => other.Name === Name) < index)
            context.addIssue({ code: 'custom', path: [index, 'Name'], message: 'That name is already used' });
        }
      }),
    Version: z
      .string()
      .max(64)
      .optional()
      .describe('The LaunchScriptParamsVersion that was read. A stale one is refused'),
  }),
  output: z.object({ Version: z.string() }),
});
