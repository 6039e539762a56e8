// The audit log keeps only values that cannot be secrets. Whatever is not known to be one of those is left out,
// so a new endpoint is safe before anyone has thought about it.
import { z } from 'zod';
import { readAddressList } from '../../../contract/people/users/address-list.ts';
import { isAddress, isCidr } from '../../../contract/ranges/network/addresses.ts';

/** Left out whatever they hold, with everything inside them. */
const SECRET_FIELD = /password|secret|token|key|code|answer|cred|^flag$/i;
const NAME_FIELD = /names?$/i;
const EMAIL_FIELD = /emails?$/i;
const OUR_ID = /^[a-z]+-[\da-f]{20}$/;

/** A field and its values. Fields inside lists share one path: `ranges.permission`. */
export type Facts = Map<string, string[]>;

function unwrap(schema: unknown): unknown {
  if (schema instanceof z.ZodPipe) return unwrap(schema.out);
  const wraps =
    schema instanceof z.ZodOptional || schema instanceof z.ZodNullable || schema instanceof z.ZodDefault;
  return wraps ? unwrap(schema.unwrap()) : schema;
}

function harmlessIn(schema: unknown, field: string, text: string) {
  if (EMAIL_FIELD.test(field)) return readAddressList(text).people.map(({ email }) => email);
  const isChoice = schema instanceof z.ZodEnum || schema instanceof z.ZodLiteral;
  return isChoice || NAME_FIELD.test(field) || OUR_ID.test(text) || isAddress(text) || isCidr(text)
    ? [text]
    : [];
}

function* walk(wrapped: unknown, value: unknown, path: string[]): Generator<[string, string]> {
  const schema = unwrap(wrapped);
  const field = path.at(-1) ?? '';
  if (value === undefined || SECRET_FIELD.test(field)) return;

  if (Array.isArray(value)) {
    if (schema instanceof z.ZodArray) for (const item of value) yield* walk(schema.element, item, path);
  } else if (value === null) {
    yield [path.join('.'), 'none'];
  } else if (typeof value === 'object') {
    if (!(schema instanceof z.ZodObject)) return;
    for (const [key, inner] of Object.entries(value)) yield* walk(schema.shape[key], inner, [...path, key]);
  } else if (typeof value === 'string') {
    for (const text of harmlessIn(schema, field, value)) if (text) yield [path.join('.'), text];
  } else if (typeof value === 'number' || typeof value === 'boolean') {
    yield [path.join('.'), String(value)];
  }
}

/** Ids, names, addresses, numbers, switches and choices from a fixed list. */
export function factsOfInput(schema: z.ZodType, input: unknown): Facts {
  const facts: Facts = new Map();
  for (const [field, value] of walk(schema, input, [])) {
    const values = facts.get(field);
    if (values) values.push(value);
    else facts.set(field, [value]);
  }
  return facts;
}

/** From a reply only the ids of what was made, and choices from a fixed list such as a sign-in's outcome. */
export function factsOfReply(schema: z.ZodType, reply: unknown): Facts {
  if (!(schema instanceof z.ZodObject) || typeof reply !== 'object' || reply === null) return new Map();
  const kept = Object.entries(reply).filter(
    ([field, value]) =>
      typeof value === 'string' &&
      field !== 'OperationId' &&
      (OUR_ID.test(value) || unwrap(schema.shape[field]) instanceof z.ZodEnum),
  );
  return factsOfInput(schema, Object.fromEntries(kept));
}
