// The parts that range files and scenario files are made of.
import { z } from 'zod';
import { checked } from '../../fields.ts';
import { hostnameProblem } from '../../ranges/network/validation.ts';

export const path = z
  .string()
  .max(1000)
  .regex(
    /^(\.\/)?(?!\.\.?(\/|$))[^/\\\p{Cc}]+(\/(?!\.\.?(\/|$))[^/\\\p{Cc}]+)*\/?$/u,
    "Give a path inside the file's own folder, such as web/setup.sh",
  )
  .overwrite((given) => given.replace(/^\.\//, '').replace(/\/$/, ''));

export const hostname = checked(hostnameProblem);

/** YAML reads `8080` and `true` as a number and a boolean, where people mean the text. */
export const scalarText = z.union([z.string(), z.number(), z.boolean()]).transform(String);

export const markdown = z
  .union([
    path,
    z.strictObject({
      text: z.string(),
      parameters: z.boolean().optional().describe('Fills in `{{name}}`, as in a file'),
    }),
  ])
  .describe('The path of a Markdown file, or its text under `text`');
export type Markdown = z.output<typeof markdown>;

/** Where in a file something is wrong, and what. */
export type FileProblem = [at: PropertyKey[], message: string];

/** Runs `find` once the rest of the schema has passed, so that it can count on the shape. */
export const withProblems = <Schema extends z.ZodType>(
  schema: Schema,
  find: (value: z.output<Schema>) => Iterable<[at: PropertyKey[], message: string | undefined]>,
) =>
  schema.superRefine(
    (value, context) => {
      for (const [at, message] of find(value))
        if (message) context.addIssue({ code: 'custom', path: at, message });
    },
    { when: ({ issues }) => issues.length === 0 },
  );
