// Checks and injects as `scenario.yaml` writes them. Limits and defaults are those of the API, which reads them next.
import { z } from 'zod';
import { name } from '../../fields.ts';
import { hostname, path, scalarText } from '../../library/range-files/fields.ts';

const script = {
  run: z.string().optional().describe('The script itself. It runs as root'),
  script: path.optional(),
};

const given = (...values: unknown[]) => values.filter((value) => value !== undefined).length;

const target = {
  system: hostname,
  every: z.int().optional().describe('Seconds. Absent: on demand for `check`, and 60 for `rounds`'),
  timeout: z.int().optional().describe('Seconds'),
};

export const fileCheck = z.discriminatedUnion('type', [
  z.strictObject({ type: z.enum(['open', 'closed']), ...target, port: z.int() }),
  z.strictObject({
    type: z.literal('http'),
    ...target,
    port: z.int(),
    tls: z.boolean().optional(),
    path: z.string().optional(),
    status: z.int().optional(),
    contains: scalarText.optional(),
    lacks: scalarText.optional(),
  }),
  z
    .strictObject({ type: z.literal('script'), ...target, ...script })
    .refine((check) => given(check.run, check.script) === 1, 'Give either `run` or `script`'),
]);

export const fileInject = z.strictObject({
  name: name('An inject must have a name'),
  minute: z.int().optional().describe('Of play. Absent: it is fired by hand'),
  announcement: z.string().optional().describe('Markdown'),
  action: z
    .strictObject({
      system: hostname,
      ...script,
      playbook: z.string().optional().describe("A built-in playbook's id"),
      variables: z.record(z.string(), scalarText).optional().describe("The playbook's"),
    })
    .refine(
      (action) => given(action.run, action.script, action.playbook) === 1,
      'Give one of `run`, `script` and `playbook`',
    )
    .optional(),
});
