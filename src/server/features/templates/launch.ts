import type { launchRange } from '../../../contract/ranges/endpoints.ts';
import { accessTemplateOrCopy } from '../../access/template-access.ts';
import type { Tx } from '../../platform/database/database.ts';
import type { Call } from '../../platform/http/routes.ts';
import type { Services } from '../../platform/services.ts';
import { containMalware } from '../containment/malware.ts';
import { copyDocuments } from '../documents/copy.ts';
import { chooseHost, type Order } from '../hosting/choice.ts';
import { assertWithinQuota, demandOf } from '../hosting/quotas.ts';
import { storeReadmes } from '../range-files/readmes.ts';
import { type Blueprint, insertRange, type Launch } from '../ranges/blueprint.ts';
import { rangeChanged } from '../ranges/intent.ts';
import { assertHostHasRoom } from '../ranges/limits.ts';
import { personalise } from './personalise.ts';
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

/** Refuses when the host's quotas have no room for this many more ranges of a template. */
export async function assertQuotaForTemplate(
  services: Services,
  {
    templateId,
    version,
    organisationId,
    region,
  }: Pick<TemplateLaunch, 'templateId' | 'version' | 'organisationId' | 'region'>,
  ranges = 1,
) {
  const order = orderOf(await holdTemplate(services.db, templateId, version), organisationId);
  const { provider, blueprint } = await chooseHost(services, services.db, order, region);
  await assertWithinQuota(provider, demandOf(provider, blueprint, ranges));
}

interface TemplateLaunch extends Omit<Launch, 'provider'> {
  templateId: string;
  /** The newest when absent. */
  version?: number | null;
  /** The template's usual host when absent. */
  region: string | null | undefined;
  /** What the range should have in place of the template's own. */
  overrides?: Partial<Blueprint>;
}

/**
 * Stores a new range from a template, with all that the template carries. The caller has
 * checked access, and calls `rangeChanged` once the transaction has committed.
 */
export async function insertRangeFromTemplate(
  services: Services,
  tx: Tx,
  { templateId, version, region, overrides, ...launch }: TemplateLaunch,
) {
  const held = await holdTemplate(tx, templateId, version);
  const { provider, blueprint: placed } = await chooseHost(
    services,
    tx,
    orderOf(held, launch.organisationId),
    region,
  );
  const blueprint = { ...placed, ...overrides };
  await assertHostHasRoom(provider, blueprint.systems.length);
  const started = await insertRange(
    tx,
    services.secrets,
    { ...launch, ...lineageOf(held), provider },
    blueprint,
  );
  await copyDocuments(tx, held.captureId, started.VpcId);
  await containMalware(tx, { organisationId: launch.organisationId, id: started.VpcId });
  return started;
}

export async function launchTemplate(
  services: Services,
  { actor, input }: Call<typeof launchRange>,
  templateId: string,
) {
  const template = await accessTemplateOrCopy(services.db, actor, templateId);
  const what = { templateId: template.id, organisationId: actor.organisationId, region: input.Host };
  await assertQuotaForTemplate(services, what);
  const held = await holdTemplate(services.db, template.id);
  const { overrides, readmes } = await personalise(services, held, input.Variables);
  const putReadmes = await storeReadmes(services, readmes);
  const started = await services.db.transaction().execute(async (tx) => {
    const inserted = await insertRangeFromTemplate(services, tx, {
      ...what,
      userId: actor.userId,
      name: input.Name ?? template.name,
      description: input.Description ?? template.description,
      version: held.version,
      overrides,
    });
    await putReadmes(tx, inserted.VpcId);
    return inserted;
  });
  rangeChanged(services, started.VpcId);
  return started;
}
