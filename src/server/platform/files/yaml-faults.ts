// What is wrong with a YAML file, in the words of someone who edits one.
import type { ErrorCode, YAMLError } from 'yaml';
import type { z } from 'zod';
import type { FileProblem } from '../../../contract/library/range-files/fields.ts';

/** What copying from a page or a chat brings along. */
const PASTED: [RegExp, string][] = [
  [/^```/, 'Remove the lines of ``` around the file'],
  [/^[ -]*(\w+:)?\u00A0/, 'It has a no-break space, as text from a web page may. Type a plain one'],
];

const SYNTAX: Partial<Record<ErrorCode, string>> = {
  MULTIPLE_DOCS: 'A second document starts',
  MULTILINE_IMPLICIT_KEY: 'A colon and a space must follow the name of a field',
  BLOCK_AS_IMPLICIT_KEY:
    'Put quotes around a value that holds a colon, or check how the next line is indented',
};

export function syntaxFault({ code, message, pos: [offset] }: YAMLError, text: string) {
  const [line = ''] = text.slice(text.slice(0, offset).lastIndexOf('\n') + 1).split('\n', 1);
  return PASTED.find(([pattern]) => pattern.test(line))?.[1] ?? SYNTAX[code] ?? message;
}

const NO_VALUE = 'It needs a value';

const KINDS: Record<string, string> = {
  string: 'text. Put quotes around it',
  number: 'a number',
  int: 'a whole number',
  boolean: 'true or false',
  array: 'a list',
  object: 'a mapping of fields',
  record: 'a mapping of fields',
};

export const plainWords: z.core.$ZodErrorMap = (issue) => {
  if (issue.code !== 'invalid_type') return undefined;
  if (issue.input === undefined || issue.input === null) return NO_VALUE;
  return KINDS[issue.expected] && `It must be ${KINDS[issue.expected]}`;
};

function isQuotedByMistake(issue: z.core.$ZodIssue) {
  const { input } = issue;
  if (typeof input !== 'string') return false;
  if (issue.code === 'invalid_value') return issue.values.some((value) => String(value) === input);
  if (issue.code !== 'invalid_type') return false;
  return issue.expected === 'number'
    ? /^\d+$/.test(input)
    : issue.expected === 'boolean' && /^(true|false)$/.test(input);
}

/** Of a union, the faults of the choice that came closest. */
export function problemsOf(issues: z.core.$ZodIssue[], prefix: PropertyKey[] = []): FileProblem[] {
  return issues.flatMap((issue): FileProblem[] => {
    const at = [...prefix, ...issue.path];
    if (issue.code === 'unrecognized_keys')
      return issue.keys.map((key) => [[...at, key], 'There is no such field']);
    if (issue.code === 'invalid_key') return problemsOf(issue.issues, at);
    if (isQuotedByMistake(issue)) return [[at, 'Write it without the quotes']];
    if (issue.code !== 'invalid_union') return [[at, issue.message]];
    if (issue.input === undefined || issue.input === null) return [[at, NO_VALUE]];
    const ofAnotherShape = ({ code, path }: z.core.$ZodIssue) =>
      path.length === 0 && (code === 'invalid_type' || code === 'invalid_union');
    const closest = issue.errors.find((choice) => !choice.some(ofAnotherShape));
    return closest ? problemsOf(closest, at) : [[at, 'It has the wrong kind of value']];
  });
}
