// The template of a public scenario never changes. A new edition gets a new one, so that the events and
// scenarios made from an older edition keep the systems that their tasks were written for.
import { sql } from 'kysely';
import type { Tx } from '../../platform/database/database.ts';
import type { TemplateRow } from '../../platform/database/tables/captures.ts';
import { PUBLIC_ORGANISATION } from '../../platform/database/tables/scenarios.ts';
import type { Services } from '../../platform/services.ts';
import { collectSoon } from '../captures/collect.ts';
import { copyDocuments } from '../documents/copy.ts';
import type { Blueprint } from '../ranges/blueprint.ts';
import { insertTemplateOf } from '../templates/from-blueprint.ts';
import { holdTemplate } from '../templates/versions.ts';

export const insertPublicTemplate = (
  tx: Tx,
  { host, name, description }: Pick<TemplateRow, 'host' | 'name' | 'description'>,
  blueprint: Blueprint,
) => insertTemplateOf(tx, { organisationId: PUBLIC_ORGANISATION, host, name, description }, blueprint);

/** The id of a public template with the same systems. It names the same disks, so it takes no more space. */
export async function publishTemplate(tx: Tx, templateId: string) {
  const { template, blueprint, captureId } = await holdTemplate(tx, templateId);
  if (template.organisationId === PUBLIC_ORGANISATION) return templateId;
  const copy = await insertPublicTemplate(tx, template, blueprint);
  await copyDocuments(tx, captureId, copy.captureId);
  return copy.templateId;
}

export async function dropUnusedPublicTemplates(services: Services) {
  const { rows } = await sql`
    delete from templates
    where organisation_id = ${PUBLIC_ORGANISATION}
      and not exists (select from scenarios where template_id = templates.id)
      and not exists (select from events where template_id = templates.id)
    returning id
  `.execute(services.db);
  if (rows.length > 0) await collectSoon(services);
}
