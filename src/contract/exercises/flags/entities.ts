import { z } from 'zod';
import { id, name } from '../../fields.ts';
import { flagRules, flagRulesInput, hintText, points, prerequisiteProblems, ruleProblems } from './rules.ts';
import { SCRIPT_TYPES, scriptText, scriptType, teamSystem } from './scripts.ts';

export const FLAG_PLACEHOLDER = '{{FLAG}}';
export const DEFAULT_FLAG_VALUE = 10;
export const MAX_ANSWER_LENGTH = 1000;
export const MAX_FLAGS = 500;

/** The most that a call which carries a whole list of flags may weigh. */
export const FLAG_LIST_BYTES = 8 * 1024 * 1024;

export const techniqueId = z
  .string()
  .trim()
  .toUpperCase()
  .regex(/^T\d{4}(\.\d{3})?$/, 'Enter an ATT&CK technique id, such as T1059 or T1059.004');

const dynamicConfig = z.object({
  System: z.string().describe("The system's address in each team's range"),
  ScriptType: z.enum(SCRIPT_TYPES),
  Script: z.string().describe(`\`${FLAG_PLACEHOLDER}\` in it becomes the team's own flag`),
  Credentials: z
    .object({ Username: z.string(), Password: z.string().describe('Blank to use the range key') })
    .optional()
    .describe('Absent: root, with the range key'),
});
export type DynamicConfig = z.infer<typeof dynamicConfig>;

const dynamicConfigInput = z.object({
  System: teamSystem,
  ScriptType: scriptType,
  Script: scriptText,
  Credentials: z
    .object({
      Username: z.string('Please enter a username').trim().min(1, 'Please enter a username').max(256),
      Password: z.string().max(1024).default(''),
    })
    .nullish()
    .transform((credentials) => credentials ?? undefined),
});

/** A flag as its author sees it. Participants get a `task` instead. */
const flag = z.object({
  FlagId: z.string(),
  Name: z.string(),
  Value: z.number(),
  CorrectAnswers: z.array(z.string()).describe('Not used while the flag is dynamic'),
  Hint: z.string(),
  Tags: z.array(z.string()).describe('ATT&CK technique ids'),
  Dynamic: z.boolean(),
  DynamicConfig: dynamicConfig.optional(),
  ...flagRules.shape,
});
export type Flag = z.infer<typeof flag>;

const answers = z
  .array(z.string().trim().max(MAX_ANSWER_LENGTH, 'An answer can have at most 1,000 characters'))
  .max(100, 'A flag can have at most 100 answers')
  .transform((lines) => [...new Set(lines.filter(Boolean))]);

const flagInput = z
  .object({
    FlagId: id
      .optional()
      .describe(
        'Of a flag in the list, to keep it and its solves. A new flag may have any other, for prerequisites to name',
      ),
    Name: name('Please enter a name'),
    Value: points.default(DEFAULT_FLAG_VALUE),
    CorrectAnswers: answers.default([]),
    Hint: hintText.default(''),
    Tags: z
      .array(techniqueId)
      .max(20, 'A flag can have at most 20 tags')
      .transform((tags) => [...new Set(tags)])
      .default([]),
    Dynamic: z.boolean().default(false),
    DynamicConfig: z
      .record(z.string(), z.unknown())
      .nullish()
      .describe('As in the reply. Required for a dynamic flag, and dropped from any other'),
    ...flagRulesInput.shape,
  })
  .transform(({ DynamicConfig, ...fields }, context): typeof fields & { DynamicConfig?: DynamicConfig } => {
    for (const [path, message] of ruleProblems(fields)) context.addIssue({ code: 'custom', path, message });
    if (!fields.Dynamic) {
      if (fields.Kind === 'answer' && fields.CorrectAnswers.length === 0)
        context.addIssue({ code: 'custom', path: ['CorrectAnswers'], message: 'Please enter an answer' });
      return fields;
    }
    const config = dynamicConfigInput.safeParse(DynamicConfig ?? {});
    for (const { path, message } of config.error?.issues ?? [])
      context.addIssue({ code: 'custom', path: ['DynamicConfig', ...path], message });
    return { ...fields, DynamicConfig: config.data };
  });
export type FlagInput = z.output<typeof flagInput>;

/** The input of a call that replaces a list of flags, whoever owns it. */
export const flagListInput = z.object({
  flags: z
    .array(flagInput)
    .max(MAX_FLAGS, `A list can have at most ${MAX_FLAGS} flags`)
    .superRefine(
      (flags, context) => {
        for (const [index, message] of prerequisiteProblems(flags).entries())
          if (message) context.addIssue({ code: 'custom', path: [index, 'Prerequisites'], message });
      },
      { when: ({ issues }) => issues.length === 0 },
    ),
  version: z.number().int().optional().describe('`FlagsVersion` as it was read. An older one is refused'),
});

export const flagList = z.object({ Flags: z.array(flag), FlagsVersion: z.number() });
export type FlagList = z.infer<typeof flagList>;
