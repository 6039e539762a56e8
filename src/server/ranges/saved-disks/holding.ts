import { sql } from 'kysely';
import type { Tx } from '../../platform/database/database.ts';
import { newId } from '../../platform/ids.ts';
import type { RangeServices } from '../services.ts';
import { collectSoon } from './collect.ts';

/** A capture that is ready at once, and keeps these disks. Those that it `owns` count as the organisation's storage. */
export async function insertTemplateCapture(
  tx: Tx,
  organisationId: string,
  diskIds: string[],
  owns: string[] = [],
) {
  const captureId = newId('cap');
  await tx
    .insertInto('captures')
    .values({ id: captureId, organisationId, purpose: 'template', status: 'ready' })
    .execute();
  const disks = diskIds.map((savedDiskId) => ({
    captureId,
    systemId: newId('i'),
    savedDiskId,
    borrowed: !owns.includes(savedDiskId),
  }));
  if (disks.length > 0) await tx.insertInto('captureDisks').values(disks).execute();
  return captureId;
}

/** The same disks, as another organisation's own. */
export async function copyTemplateCapture(tx: Tx, organisationId: string, sourceId: string) {
  const captureId = await insertTemplateCapture(tx, organisationId, []);
  await sql`
    insert into capture_disks (capture_id, system_id, saved_disk_id)
    select ${captureId}, system_id, saved_disk_id from capture_disks where capture_id = ${sourceId}
  `.execute(tx);
  return captureId;
}

export async function insertImportedDisks(tx: Tx, host: string, disks: { diskId: string; bytes: number }[]) {
  const rows = disks.map(({ diskId, bytes }) => ({ id: diskId, host, bytes }));
  if (rows.length > 0) await tx.insertInto('savedDisks').values(rows).execute();
}

/** For disks that may be on a host, and that nothing will name. */
export async function discardImportedDisks(services: RangeServices, host: string, diskIds: string[]) {
  if (diskIds.length === 0) return;
  await services.db
    .insertInto('discardedDisks')
    .values(diskIds.map((id) => ({ id, host })))
    .execute();
  await collectSoon(services);
}
