// `scenario.yaml`: a scenario as a folder of text that builds its range from images and scripts.
import { z } from 'zod';
import { description, name, type Problem } from '../../fields.ts';
import { hostname, markdown, path, scalarText, withProblems } from '../../library/range-files/fields.ts';
import { rangeContents } from '../../library/range-files/range-file.ts';
import { DEFAULT_FLAG_VALUE, techniqueId } from '../flags/entities.ts';
import { decayFunction } from '../flags/rules.ts';
import { difficulty, scenarioType } from './entities.ts';
import { fileCheck, fileInject } from './file-checks.ts';

const plant = z.union([
  z.strictObject({ system: hostname, run: z.string().describe('The script itself') }),
  z.strictObject({ system: hostname, script: path }),
]);

const hint = z.union([
  z.string().transform((text) => ({ text, cost: 0 })),
  z.strictObject({ text: z.string(), cost: z.int().min(0).default(0) }),
]);

const task = z
  .strictObject({
    name: name('A task must have a name'),
    points: z.int().min(0).default(DEFAULT_FLAG_VALUE),
    category: z.string().default(''),
    description: z.string().default('').describe('Markdown'),
    files: z.array(path).default([]).describe('A team can download them once the task is open to it'),
    hidden: z.boolean().default(false),
    after: z.array(z.string()).default([]).describe('The names of the tasks to solve first'),
    decay: z
      .strictObject({ function: decayFunction, rate: z.int().min(1), minimum: z.int().min(0).default(0) })
      .optional(),
    firstSolveBonus: z.int().min(0).default(0),
    hint: hint.optional(),
    furtherHints: z.array(hint).default([]),
    tags: z.array(techniqueId).default([]),
    answers: z.array(scalarText).min(1).optional().describe('The same for every team'),
    ignoreCase: z.boolean().default(false),
    regex: z.boolean().default(false).describe("The answers are patterns in Python's dialect"),
    requireAll: z.boolean().default(false).describe('A team must submit every answer'),
    plant: plant.optional().describe("Runs as root, with the team's own flag in place of `{{FLAG}}`"),
    check: fileCheck.optional().describe('Solves the task when it first passes'),
    rounds: fileCheck.optional().describe('Earns the points in each round that it passes'),
  })
  .refine(
    ({ answers, plant: planted, check, rounds }) =>
      [answers, planted, check, rounds].filter(Boolean).length === 1,
    'Give a task one of `answers`, `plant`, `check` and `rounds`',
  );

const handout = z.strictObject({
  path,
  name: name('A file must have a name'),
  description: description.default(''),
  participants: z.boolean().default(false).describe('Participants may download it'),
});

const fields = z.strictObject({
  name: name('A scenario must have a name'),
  description: description.default(''),
  type: scenarioType,
  difficulty,
  containsMalware: z.boolean().default(false),
  image: path.optional(),
  keyTakeaways: z.array(z.string().trim()).default([]),
  brief: markdown,
  debrief: markdown.optional(),
  files: z.array(handout).default([]),
  participantSystem: hostname.optional(),
  range: rangeContents,
  tasks: z.array(task),
  injects: z.array(fileInject).default([]),
});

export type ScenarioFile = z.output<typeof fields>;

/** What one part of the file gets wrong about another. */
function* crossProblems({
  range,
  tasks,
  injects,
  participantSystem,
}: ScenarioFile): Generator<[PropertyKey[], Problem]> {
  const named = (wanted: string) => range.systems.find((each) => each.hostname === wanted);
  const unknown = (hostnames: string[] = []) =>
    hostnames.filter((each) => !named(each)).map((each) => `No system has the hostname "${each}"`)[0];

  for (const [index, each] of tasks.entries())
    for (const key of ['plant', 'check', 'rounds'] as const)
      yield [['tasks', index, key, 'system'], unknown(each[key] && [each[key].system])];
  for (const [index, { action }] of injects.entries())
    yield [['injects', index, 'action', 'system'], unknown(action && [action.system])];
  for (const [index, { after }] of tasks.entries()) {
    const earlier = tasks.slice(0, index);
    if (!after.every((wanted) => earlier.filter((other) => other.name === wanted).length === 1))
      yield [['tasks', index, 'after'], 'Name tasks that are listed before it, each with a name of its own'];
  }
  if (participantSystem && !named(participantSystem)?.attacker)
    yield [['participantSystem'], 'Name a system that has `attacker: true`'];
}

export const scenarioFile = withProblems(fields, crossProblems).meta({ title: 'Tiltyard scenario' });
