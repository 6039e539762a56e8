// `{{name}}` in a range file's domain, apps and readmes. A range remembers the lines that were filled in, so that
// a launch of its template can fill them with other values, and an export can write them without any.
import { MAX_MARKDOWN_BYTES } from '../../../contract/ranges/documents/entities.ts';
import { fileRefusal } from '../../platform/files/yaml.ts';
import { openValues, type Secrets } from '../../platform/secrets.ts';
import { presentParameters } from '../../ranges/scripts/parameters.ts';
import type { Standing } from './standing.ts';

export type Values = Record<string, string>;
export type Filling = [filled: string, pattern: string];
export type Fillings = Partial<Record<'domain' | 'apps' | 'student' | 'admin', Filling[]>>;

const PLACEHOLDER = /\{\{ *(\w+) *\}\}/g;

export const parametersIn = (pattern: string) =>
  Array.from(pattern.matchAll(PLACEHOLDER), ([, name = '']) => name);

/** A long value that is named very often would make gigabytes of a small file, so what they add is counted. */
export function fillerOf(values: Values) {
  let added = 0;
  return (text: string) =>
    text.replaceAll(PLACEHOLDER, (whole, name: string) => {
      if (!Object.hasOwn(values, name)) return whole;
      const value = values[name] ?? '';
      added += value.length;
      if (added <= MAX_MARKDOWN_BYTES) return value;
      throw fileRefusal([`{{${name}}} is used so often that the values come to more than 1 MB`]);
    });
}

/** A plain line that reads like a filled one is listed too, so that the two are told apart by their order. */
export function fillingsOf(texts: Partial<Record<keyof Fillings, string>>, values: Values): Fillings {
  const places = Object.entries(texts).map(([place, text]) => {
    const fill = fillerOf(values);
    const lines = text.split('\n').map((pattern): Filling => [fill(pattern), pattern]);
    const filled = new Set(lines.flatMap(([line, pattern]) => (line === pattern ? [] : line)));
    return [place, lines.filter(([line]) => filled.has(line))] as const;
  });
  return Object.fromEntries(places.filter(([, lines]) => lines.length > 0));
}

/** Replaces each line that is still as it was filled in. One that someone has edited since is their own. */
export function rewriteFilled(text: string, fillings: Filling[] = [], rewrite: (filling: Filling) => string) {
  // By their first line, and in reverse, so that `pop` gives the earliest.
  const waiting = new Map<string | undefined, Filling[]>();
  for (const filling of fillings.toReversed()) {
    const [first] = filling[0].split('\n', 1);
    const alike = waiting.get(first) ?? [];
    alike.push(filling);
    waiting.set(first, alike);
  }
  const lines = text.split('\n');
  const written: string[] = [];
  for (let at = 0; at < lines.length;) {
    const line = lines[at] ?? '';
    const filling = waiting.get(line)?.pop();
    const span = filling?.[0].split('\n').length ?? 1;
    const matches = filling?.[0] === lines.slice(at, at + span).join('\n');
    written.push(matches ? rewrite(filling) : line);
    at += matches ? span : 1;
  }
  return written.join('\n');
}

// Any parameter may be a password, so a file gets only the values that its range shows to all who enter it.
/** The parameters as a file writes them, and what puts `{{name}}` back where their values were filled in. */
export function writeParameters(secrets: Secrets, { range, apps }: Standing) {
  const all = presentParameters(secrets, range);
  const fillings: Fillings = openValues<Filling[]>(secrets, range.sealedFillings);
  const isKnown = (name: string) => all.some(({ Name }) => Name === name);
  const unfilled = (place: keyof Fillings, text: string) =>
    rewriteFilled(text, fillings[place], ([filled, pattern]) =>
      parametersIn(pattern).some(isKnown) ? pattern : filled,
    );

  const addresses = [unfilled('domain', range.domain), ...apps.map(({ url }) => unfilled('apps', url))];
  const inAddresses = new Set(addresses.flatMap(parametersIn));
  const withheld = all
    .filter(({ Name, Value }) => Value && Value !== range.domain && !inAddresses.has(Name))
    .map(({ Name }) => Name);
  const written = all.map(({ Name, Value, Description: description }) => {
    const value = withheld.includes(Name) ? null : Value;
    return [Name, description ? { value, description } : value] as const;
  });
  return { parameters: all.length > 0 ? Object.fromEntries(written) : undefined, withheld, unfilled };
}
