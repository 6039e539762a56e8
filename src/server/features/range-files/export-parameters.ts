// Any parameter may be a password, so a file gets only the values that its range shows to all who enter it.
import { openValues } from '../../platform/sealed-values.ts';
import type { Secrets } from '../../platform/secrets.ts';
import { presentParameters } from '../scripts/parameters.ts';
import { type Filling, type Fillings, parametersIn, rewriteFilled } from './fillings.ts';
import type { Standing } from './standing.ts';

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
