// Reads YAML that users send, within limits, and words its faults by file, line and field.
import { isMap, isScalar, isSeq, LineCounter, parseDocument, visit } from 'yaml';
import type { z } from 'zod';
import { ApiError } from '../../../contract/errors.ts';
import type { FileProblem } from '../../../contract/library/range-files/fields.ts';
import { shortened } from '../../../contract/text.ts';
import { MEGABYTE } from '../../../contract/units.ts';
import { textOf } from './text.ts';
import { plainWords, problemsOf, syntaxFault } from './yaml-faults.ts';
import { expansionProblem, sizeProblem, TOO_DEEP, YAML_LIMITS } from './yaml-limits.ts';

const PROBLEMS_SHOWN = 20;

/** A refusal of the field `file`, with one line for each fault. */
export function fileRefusal(lines: string[]) {
  const more = lines.length - PROBLEMS_SHOWN;
  const shown = [...lines.slice(0, PROBLEMS_SHOWN), ...(more > 0 ? [`…and ${more} more`] : [])];
  return ApiError.onField('file', shown.map((line) => shortened(line, 500)).join('\n'));
}

const fieldOf = (at: PropertyKey[]) =>
  at
    .map((key) => (typeof key === 'number' ? `[${key}]` : `.${String(key)}`))
    .join('')
    .replace(/^\./, '');

export function readYaml(name: string, bytes: Buffer) {
  const whole = (message: string) => fileRefusal([`${name}: ${message}`]);
  if (bytes.length > YAML_LIMITS.bytes) throw whole(`It must be at most ${YAML_LIMITS.bytes / MEGABYTE} MB`);
  const text = textOf(bytes);
  if (text === undefined) throw whole('It is not text');
  const tooMuch = sizeProblem(text);
  if (tooMuch) throw whole(tooMuch);

  const lines = new LineCounter();
  const atOffset = (offset: number) => `${name}:${Math.max(1, lines.linePos(offset).line)}`;
  // The library's own check for repeated keys takes quadratic time.
  const options = { lineCounter: lines, merge: true, uniqueKeys: false, prettyErrors: false };
  const document = parseDocument(text, { ...options, logLevel: 'error' });
  const [error] = document.errors;
  if (error?.code === 'RESOURCE_EXHAUSTION') throw whole(TOO_DEEP);
  if (error) throw fileRefusal([`${atOffset(error.pos[0])}: ${syntaxFault(error, text)}`]);

  visit(document, {
    Collection(_key, node, ancestors) {
      // A map's children are two ancestors further down, for its pairs count too.
      if (ancestors.length > 2 * YAML_LIMITS.depth) throw whole(TOO_DEEP);
      const keys = new Set<unknown>();
      for (const { key } of isMap(node) ? node.items : []) {
        if (!isScalar(key)) continue;
        if (keys.has(key.value))
          throw fileRefusal([`${atOffset(key.range?.[0] ?? 0)}: ${String(key.value)}: It is given twice`]);
        keys.add(key.value);
      }
    },
  });

  const expanded = expansionProblem(document.contents);
  if (expanded) throw whole(expanded);

  let data: unknown;
  try {
    data = document.toJS({ maxAliasCount: YAML_LIMITS.aliases });
  } catch (failure) {
    const unknownAlias = /^Unresolved alias.*: (.*)/.exec(
      failure instanceof Error ? failure.message : '',
    )?.[1];
    throw whole(unknownAlias ? `No anchor comes before *${unknownAlias}` : 'Its aliases cannot be expanded');
  }

  /** The file and the line of a field, or of the nearest thing around it that is there. */
  function placeOf(at: PropertyKey[]) {
    let node: unknown = document.contents;
    let offset = document.contents?.range[0] ?? 0;
    for (const step of at) {
      const pair = isMap(node)
        ? node.items.find(({ key }) => isScalar(key) && String(key.value) === String(step))
        : undefined;
      const item = isSeq(node) ? node.items[Number(step)] : undefined;
      const found = pair?.key ?? item;
      if (!(isScalar(found) || isMap(found) || isSeq(found))) break;
      offset = found.range?.[0] ?? offset;
      node = pair ? pair.value : item;
    }
    return atOffset(offset);
  }

  const describe = ([at, message]: FileProblem) =>
    [placeOf(at), fieldOf(at), message].filter(Boolean).join(': ');

  // Finding a line takes a walk, so only those that are shown get one.
  const refusal = (problems: FileProblem[]) =>
    fileRefusal(problems.map((problem, index) => (index < PROBLEMS_SHOWN ? describe(problem) : '')));

  return {
    data,
    describe,
    refusal,

    /** The data, or something made from it, as the schema gives it. */
    as<Schema extends z.ZodType>(schema: Schema, value = data): z.output<Schema> {
      if (value === null) throw whole('It is empty');
      const parsed = schema.safeParse(value, { error: plainWords, reportInput: true });
      if (parsed.success) return parsed.data;
      throw refusal(problemsOf(parsed.error.issues));
    },
  };
}
