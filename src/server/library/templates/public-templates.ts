// The template of a public scenario never changes. A new edition gets a new one, so that the events and
// scenarios made from an older edition keep the systems that their tasks were written for.
import { type Insertable, sql } from 'kysely';
import type { Tx } from '../../platform/database/database.ts';
import type { Tables } from '../../platform/database/tables.ts';
import type { Blueprint } from '../../platform/database/tables/blueprint.ts';
import type { TemplateRow } from '../../platform/database/tables/captures.ts';
import { PUBLIC_ORGANISATION } from '../../platform/database/tables/scenarios.ts';
import { newId } from '../../platform/ids.ts';
import { copyDocuments } from '../../ranges/documents/change.ts';
import { diskIdsOf } from '../../ranges/launch/placement.ts';
import { collectSoon } from '../../ranges/saved-disks/collect.ts';
import { insertTemplateCapture } from '../../ranges/saved-disks/request.ts';
import type { RangeServices } from '../../ranges/services.ts';
import { holdTemplate } from './versions.ts';

type Details = Pick<
  Insertable<Tables['templates']>,
  'organisationId' | 'ownerId' | 'host' | 'name' | 'description'
>;

/** A template that no range was saved for. It is ready at once, and keeps the disks that the blueprint names. */
export async function insertTemplateOf(
  tx: Tx,
  details: Details,
  blueprint: Blueprint,
  ownDiskIds?: string[],
) {
  const { organisationId, ownerId, host, name, description } = details;
  const id = newId('tpl');
  await tx
    .insertInto('templates')
    .values({
      id,
      organisationId,
      ownerId,
      host,
      name,
      description,
      locked: blueprint.locked,
      lastVersion: 1,
    })
    .execute();
  const captureId = await insertTemplateCapture(tx, organisationId, diskIdsOf(blueprint), ownDiskIds);
  await tx
    .insertInto('templateVersions')
    .values({ templateId: id, version: 1, blueprint: JSON.stringify(blueprint), captureId })
    .execute();
  return { templateId: id, captureId };
}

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

export async function dropUnusedPublicTemplates(services: RangeServices) {
  const { rows } = await sql`
    delete from templates
    where organisation_id = ${PUBLIC_ORGANISATION}
      and not exists (select from scenarios where template_id = templates.id)
      and not exists (select from events where template_id = templates.id)
    returning id
  `.execute(services.db);
  if (rows.length > 0) await collectSoon(services);
}
