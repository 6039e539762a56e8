import type { Insertable } from 'kysely';
import type { Tx } from '../../platform/database/database.ts';
import type { Tables } from '../../platform/database/tables.ts';
import { newId } from '../../platform/ids.ts';
import type { Blueprint } from '../ranges/blueprint.ts';

type Details = Pick<
  Insertable<Tables['templates']>,
  'organisationId' | 'ownerId' | 'host' | 'name' | 'description'
>;

/** A template that no range was saved for. It is ready at once, and keeps the disks that the blueprint names. */
export async function insertTemplateOf(tx: Tx, details: Details, blueprint: Blueprint) {
  const { organisationId, ownerId, host, name, description } = details;
  const [id, captureId] = [newId('tpl'), newId('cap')];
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
  await tx
    .insertInto('captures')
    .values({ id: captureId, organisationId, purpose: 'template', status: 'ready' })
    .execute();
  await tx
    .insertInto('templateVersions')
    .values({ templateId: id, version: 1, blueprint: JSON.stringify(blueprint), captureId })
    .execute();
  const disks = blueprint.systems.flatMap(({ savedDiskId }) =>
    savedDiskId ? { captureId, systemId: newId('i'), savedDiskId, borrowed: true } : [],
  );
  if (disks.length > 0) await tx.insertInto('captureDisks').values(disks).execute();
  return { templateId: id, captureId };
}
