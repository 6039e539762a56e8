// A challenge as CTFd thinks of it. An export, a CSV file and ctfcli's YAML are all brought to this shape.
import { posix } from 'node:path';
import { z } from 'zod';
import { readYaml } from '../../../platform/files/yaml.ts';
import type { Findings } from '../findings.ts';
import { listOf, text, wholeNumber } from '../values.ts';

/** A plain value stands for an object with only that field. */
const shorthand = <Shape extends z.ZodRawShape>(field: string, shape: Shape) =>
  z.preprocess((given) => (typeof given === 'object' && given ? given : { [field]: given }), z.object(shape));

const word = text.transform((given) => given.toLowerCase());
const choice = <const Word extends string>(...words: [Word, ...Word[]]) =>
  word.transform((given) => given || words[0]).pipe(z.enum(words, `It must be one of ${words.join(', ')}`));

const fields = z.object({
  id: text,
  name: text.refine(Boolean, 'It needs a value'),
  description: text,
  category: text,
  attribution: text,
  connection_info: text,
  type: word,
  state: choice('visible', 'hidden', 'locked'),
  logic: choice('any', 'all', 'team'),
  value: wholeNumber,
  attempts: wholeNumber,
  initial: wholeNumber,
  minimum: wholeNumber,
  decay: wholeNumber,
  function: word.pipe(z.enum(['', 'static', 'linear', 'logarithmic'], 'It must be linear or logarithmic')),
  flags: listOf(shorthand('content', { type: word, content: text, data: word })),
  hints: listOf(shorthand('content', { title: text, content: text, cost: wholeNumber })),
  tags: listOf(shorthand('value', { value: text })),
  files: listOf(text),
  requirements: z.preprocess(
    (given) => (typeof given === 'object' && given && 'prerequisites' in given ? given.prerequisites : given),
    listOf(text),
  ),
});

export type Field = keyof typeof fields.shape;
const FIELDS = Object.keys(fields.shape) as Field[];

/** Names the file, the line and the field. */
type Place = (at: PropertyKey[]) => string;

/** `files` are paths in the archive, and `requirements` the ids or names of other challenges. */
export type Challenge = z.output<typeof fields> & { placeOf: Place };

/** A list of one, or of none where there are faults. */
export function challengeOf(given: Record<string, unknown>, placeOf: Place, findings: Findings): Challenge[] {
  const { data, error } = fields.safeParse(Object.fromEntries(FIELDS.map((field) => [field, given[field]])));
  for (const { path, message } of error?.issues ?? []) findings.fault(() => placeOf(path), message);
  return data ? [{ ...data, placeOf }] : [];
}

// The challenge.yml files of ctfcli, each beside the files that it hands out.
const READ = new Set<string>([...FIELDS, 'author', 'extra', 'version']);

const outline = z.looseObject(
  { extra: z.record(z.string(), z.unknown()).nullish() },
  'It must be a mapping of fields',
);

const isEmpty = (value: unknown) =>
  value === null || value === '' || (Array.isArray(value) && value.length === 0);

export function readChallengeFile(path: string, bytes: Buffer, findings: Findings) {
  const yaml = readYaml(path, bytes);
  const { extra, ...top } = yaml.as(outline);
  const all = { ...top, ...extra };
  for (const [field, value] of Object.entries(all))
    if (!READ.has(field) && !isEmpty(value))
      findings.note(`The field "${field.slice(0, 40)}" is not carried over`, path);
  if ([all.flags].flat().some((flag) => typeof flag === 'number' || typeof flag === 'boolean'))
    findings.note(
      'YAML reads a flag as a number or a truth value, so 007 is 7. Put it in quotes to keep it as written',
      path,
    );

  const placeOf = (at: PropertyKey[]) =>
    yaml.describe([extra && String(at[0]) in extra ? ['extra', ...at] : at, '']);
  const given = { ...all, id: undefined, attribution: all.attribution ?? all.author };
  return challengeOf(given, placeOf, findings).map((challenge) => ({
    ...challenge,
    files: challenge.files.map((file) => posix.join(posix.dirname(path), file.replaceAll('\\', '/'))),
  }));
}
