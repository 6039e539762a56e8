import { expect, test } from 'vitest';
import { z } from 'zod';
import { features } from '../../wings.ts';
import { factsOfInput } from './audit-facts.ts';

const MARK = 'Some-secret-1';

/** An input with the mark in every place where free text can go. */
function filled(schema: any): unknown {
  if (schema.enum || 'const' in schema) return undefined;
  const options = schema.anyOf ?? schema.oneOf;
  if (options) return options.map(filled).find((value: unknown) => value !== undefined);
  if (schema.type === 'string') return MARK;
  if (schema.type === 'array') return [filled(schema.items ?? {})];
  if (schema.type !== 'object') return undefined;
  if (!schema.properties) return { name: MARK };
  return Object.fromEntries(Object.entries(schema.properties).map(([key, inner]) => [key, filled(inner)]));
}

test('of all the free text that the API takes, only names are kept', () => {
  const kept = features
    .flatMap(({ routes }) => routes)
    .flatMap(({ endpoint: { input } }) => {
      const facts = factsOfInput(input, filled(z.toJSONSchema(input, { unrepresentable: 'any' })));
      return [...facts].filter(([, values]) => values.includes(MARK)).map(([field]) => field);
    });
  expect(kept).toContain('Name');
  expect(kept.filter((field) => !/names?$/i.test(field))).toEqual([]);
});

test('a secret that looks like an id, an address or a number is left out by its field', () => {
  const input = {
    token: `join-${'a'.repeat(20)}`,
    code: 123_456,
    Credentials: { Username: 'root' },
    flags: [{ Name: 'First', CorrectAnswers: ['10.0.0.5'] }],
  };
  const schema = z.object({
    token: z.string(),
    code: z.number(),
    Credentials: z.object({ Username: z.string() }),
    flags: z.array(z.object({ Name: z.string(), CorrectAnswers: z.array(z.string()) })),
  });
  expect([...factsOfInput(schema, input)]).toEqual([['flags.Name', ['First']]]);
});
