// A range as it stands, in the terms of a range file.
import { readFile } from 'node:fs/promises';
import type { DocumentAccess } from '../../../contract/ranges/documents/entities.ts';
import type { Db } from '../../platform/database/database.ts';
import type { RangeRow } from '../../platform/database/tables/ranges.ts';
import { OCI_IMAGE } from '../../ranges/images/reference.ts';
import { appsOf } from '../../ranges/model/apps.ts';
import { describeSystems } from '../../ranges/model/describe.ts';
import { type FullSystem, subnetsOf, systemsOf } from '../../ranges/model/systems.ts';
import type { RangeServices } from '../../ranges/services.ts';

export async function readmesOf({ files }: RangeServices, db: Db, ownerId: string) {
  const rows = await db
    .selectFrom('documents')
    .select(['access', 'fileId'])
    .where((row) => row.and({ ownerId, kind: 'readme' }))
    .execute();
  const readmes: Partial<Record<DocumentAccess, string>> = {};
  for (const { access, fileId } of rows) readmes[access] = await readFile(files.pathOf(fileId), 'utf8');
  return readmes;
}

/** Gives each name by which a file may call a system's image, the one to write first. */
async function imageNamer(db: Db, { organisationId, host }: RangeRow) {
  const custom = await db
    .selectFrom('customImages')
    .select(['id', 'name', 'system'])
    .where((row) => row.and({ organisationId, host }))
    .execute();
  return ({ imageId, os, sourceDiskId }: FullSystem) => {
    const made = custom.find(({ system }) => system.savedDiskId === sourceDiskId);
    if (!made) return { names: [imageId === OCI_IMAGE.imageId ? os : imageId], custom: false };
    const shared = custom.some((other) => other !== made && other.name === made.name);
    return { names: shared ? [made.id] : [made.name, made.id], custom: true };
  };
}

export async function standingOf(services: RangeServices, db: Db, range: RangeRow) {
  const all = await systemsOf(db, range.id);
  const rows = all.filter(({ adminBox, deleted }) => !adminBox && !deleted);
  const imageOf = await imageNamer(db, range);
  const described = describeSystems(rows);
  return {
    range,
    subnets: await subnetsOf(db, range.id),
    adminBox: all.find(({ adminBox }) => adminBox),
    systems: rows.map((row, index) => ({ row, image: imageOf(row), script: described[index]?.script })),
    apps: await appsOf(db, range.id),
    readmes: await readmesOf(services, db, range.id),
  };
}

export type Standing = Awaited<ReturnType<typeof standingOf>>;
export type StandingSystem = Standing['systems'][number];

export const addressesOf = ({ interfaces }: FullSystem) => interfaces.map(({ address }) => address);
