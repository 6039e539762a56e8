import { ApiError, rejectProblems } from '../../../contract/errors.ts';
import { appUrl } from '../../../contract/ranges/apps/entities.ts';
import { documentAccess, MAX_MARKDOWN_BYTES } from '../../../contract/ranges/documents/entities.ts';
import { isDomain } from '../../../contract/ranges/network/validation.ts';
import type { Tx } from '../../platform/database/database.ts';
import type { Blueprint } from '../../platform/database/tables/blueprint.ts';
import { openValues, sealValues } from '../../platform/secrets.ts';
import { copyDocuments } from '../../ranges/documents/change.ts';
import type { Order } from '../../ranges/launch/choice.ts';
import { containMalware } from '../../ranges/model/restrictions.ts';
import type { RangeServices } from '../../ranges/services.ts';
import {
  fillerOf,
  type Filling,
  type Fillings,
  parametersIn,
  rewriteFilled,
  type Values,
} from '../range-files/fillings.ts';
import { readmesOf } from '../range-files/standing.ts';
import { type HeldTemplate, holdTemplate } from './versions.ts';

/** The columns in which a range remembers where it came from. */
export const lineageOf = ({ template, version }: HeldTemplate) => ({
  templateId: template.id,
  templateName: template.name,
  templateVersion: version,
});

export const orderOf = ({ template, blueprint }: HeldTemplate, organisationId: string): Order => ({
  organisationId,
  blueprint,
  madeOn: template.host,
});

/** The order for a range with all that a template carries. The caller has checked access, and adds who it is for. */
export function launchOrderOf(held: HeldTemplate, organisationId: string, overrides: Partial<Blueprint>) {
  return {
    ...orderOf(held, organisationId),
    blueprint: { ...held.blueprint, ...overrides },
    columns: lineageOf(held),
    claim: (tx: Tx) => holdTemplate(tx, held.template.id, held.version),
    async furnish(tx: Tx, { rangeId }: { rangeId: string }) {
      await copyDocuments(tx, held.captureId, rangeId);
      await containMalware(tx, { organisationId, id: rangeId });
    },
  };
}

const addressProblems = {
  domain: (text: string) => (isDomain(text) ? undefined : 'Enter a domain, such as example.test'),
  apps: (text: string) => appUrl.safeParse(text).error?.issues[0]?.message,
};

/** Gives what takes the place of the blueprint's own, and the texts of the readmes that change. */
export async function personalise(services: RangeServices, held: HeldTemplate, given: Values = {}) {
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
