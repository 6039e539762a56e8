// A launch with other values than the template's: the domain, apps and readmes that were filled with them follow.
import { appUrl } from '../../../contract/apps/entities.ts';
import { documentAccess, MAX_MARKDOWN_BYTES } from '../../../contract/documents/entities.ts';
import { ApiError, rejectProblems } from '../../../contract/errors.ts';
import { isDomain } from '../../../contract/network/validation.ts';
import { openValues, sealValues } from '../../platform/sealed-values.ts';
import type { Services } from '../../platform/services.ts';
import {
  type Filling,
  type Fillings,
  fillerOf,
  parametersIn,
  rewriteFilled,
  type Values,
} from '../range-files/fillings.ts';
import { readmesOf } from '../range-files/standing.ts';
import type { HeldTemplate } from './versions.ts';

const addressProblems = {
  domain: (text: string) => (isDomain(text) ? undefined : 'Enter a domain, such as example.test'),
  apps: (text: string) => appUrl.safeParse(text).error?.issues[0]?.message,
};

/** Gives what takes the place of the blueprint's own, and the texts of the readmes that change. */
export async function personalise(services: Services, held: HeldTemplate, given: Values = {}) {
  const { db, secrets } = services;
  const { blueprint } = held;
  const defaults = openValues(secrets, blueprint.sealedVariables);
  const unknown = Object.keys(given).filter((name) => !Object.hasOwn(defaults, name));
  rejectProblems(
    Object.fromEntries(
      unknown.map((name) => [`Variables.${name}`, `This template has no parameter "${name}"`]),
    ),
  );
  const values = { ...defaults, ...given };
  const changedIn = (pattern: string) =>
    parametersIn(pattern).find((name) => values[name] !== defaults[name]);
  const fillings: Fillings = openValues<Filling[]>(secrets, blueprint.sealedFillings);
  const refiller = () => {
    const fill = fillerOf(values);
    return ([filled, pattern]: Filling) => (changedIn(pattern) ? fill(pattern) : filled);
  };

  const address = (place: keyof typeof addressProblems, text: string) =>
    rewriteFilled(text, fillings[place], (filling) => {
      const [name, refilled] = [changedIn(filling[1]), refiller()(filling)];
      if (name) rejectProblems({ [`Variables.${name}`]: addressProblems[place](refilled) });
      return refilled;
    });
  const refilledPlaces = Object.entries(fillings).map(([place, lines]) => {
    const refill = refiller();
    return [place, lines.map((filling): Filling => [refill(filling), filling[1]])] as const;
  });
  const overrides = {
    domain: address('domain', blueprint.domain ?? ''),
    apps: blueprint.apps?.map((app) => ({ ...app, url: address('apps', app.url) })),
    sealedVariables: sealValues(secrets, values),
    sealedFillings: sealValues(secrets, Object.fromEntries(refilledPlaces)),
  };

  const touched = documentAccess.options.filter((access) =>
    fillings[access]?.some(([, pattern]) => changedIn(pattern)),
  );
  const readmes = touched.length > 0 ? await readmesOf(services, db, held.captureId) : {};
  for (const access of touched) {
    readmes[access] &&= rewriteFilled(readmes[access], fillings[access], refiller());
    if (Buffer.byteLength(readmes[access] ?? '') > MAX_MARKDOWN_BYTES)
      throw ApiError.onField('Variables', 'These values make a readme longer than 1 MB');
  }
  return { overrides, readmes: Object.fromEntries(touched.map((access) => [access, readmes[access]])) };
}

export type Personalised = Awaited<ReturnType<typeof personalise>>;
