import { sql } from 'kysely';
import { ApiError } from '../../../contract/errors.ts';
import { rangeActionProblem } from '../../../contract/ranges/lifecycle/states.ts';
import { captureProblem } from '../../../contract/ranges/snapshots/entities.ts';
import type { CapturePurpose } from '../../../engine/desired.ts';
import { systemNotFound } from '../../platform/access/range-access.ts';
import { anyOf, type Db, type Tx } from '../../platform/database/database.ts';
import { newId } from '../../platform/ids.ts';
import { describeSystems } from '../model/describe.ts';
import type { RangeChange } from '../model/intent.ts';
import type { FullSystem } from '../model/systems.ts';
import type { RangeServices } from '../services.ts';
import { collectSoon } from './collect.ts';
import { storageProblem } from './storage.ts';

interface Order {
  range: { id: string; organisationId: string; host: string };
  operationId: string;
  purpose: CapturePurpose;
}

/** Stores a capture for the engine to take, and gives each system the id that its disk will be saved under. */
export async function insertCapture<System extends { id: string }>(
  tx: Db,
  { range, operationId, purpose }: Order,
  systems: System[],
) {
  const captureId = newId('cap');
  const saved = systems.map((system) => ({ ...system, savedDiskId: newId('disk') }));
  const { id: rangeId, organisationId, host } = range;
  const status = saved.length > 0 ? 'pending' : 'ready';
  await tx
    .insertInto('captures')
    .values({ id: captureId, organisationId, rangeId, operationId, purpose, status })
    .execute();
  if (saved.length > 0) {
    const links = saved.map(({ id: systemId, savedDiskId }) => ({ captureId, systemId, savedDiskId }));
    await tx
      .insertInto('savedDisks')
      .values(saved.map(({ savedDiskId: id }) => ({ id, host })))
      .execute();
    await tx.insertInto('captureDisks').values(links).execute();
  }
  return { captureId, systems: saved };
}

/** Systems in transition keep their state, and get this one when the engine starts on them. */
export async function showCapturing(db: Db, purpose: CapturePurpose, systemIds: string[]) {
  if (purpose === 'original') return;
  await db
    .updateTable('systems')
    .set({ state: purpose === 'snapshot' ? 'snapshotting' : 'templating' })
    .where('id', '=', anyOf(systemIds))
    .where('settled', '=', true)
    .where('state', 'in', ['running', 'stopped'])
    .execute();
}

/** The systems that have a disk of their own: all of a range's, or the one that was asked for. */
export function systemsWithDisks(systems: FullSystem[], systemId?: string) {
  if (!systemId) return systems.filter(({ adminBox, deleted }) => !adminBox && !deleted);
  const system = systems.find(({ id }) => id === systemId);
  if (!system) throw systemNotFound();
  if (system.adminBox) throw new ApiError('wrong_state', 'The Admin Box has no disk to save or revert');
  return [system];
}

export function assertNetworkSound({ range }: RangeChange) {
  const problem = range.failure && rangeActionProblem('power', 'Failed');
  if (problem) throw new ApiError('wrong_state', problem);
}

/** Asks for the disks of a range, or of one system, and describes the systems as they are now. */
export async function requestCapture(change: RangeChange, purpose: CapturePurpose, systemId?: string) {
  const { tx, range, operationId } = change;
  assertNetworkSound(change);
  const systems = systemsWithDisks(change.systems, systemId);
  for (const { name, state } of systems) {
    const problem = captureProblem(state);
    if (problem) throw new ApiError('wrong_state', `${name}: ${problem}`);
  }
  // What a capture adds is known only afterwards, and is checked again then.
  const full = await storageProblem(tx, range.organisationId, 1);
  if (full) throw new ApiError('storage_limit', full);

  await showCapturing(
    tx,
    purpose,
    systems.map(({ id }) => id),
  );
  return insertCapture(tx, { range, operationId, purpose }, describeSystems(systems));
}

/** Tells an organisation's consoles that its templates or images have changed, and all when it concerns all. */
export function announceLibrary(
  { changes }: Pick<RangeServices, 'changes'>,
  { organisationId, isPublic }: { organisationId: string; isPublic?: boolean },
) {
  changes.publish(
    { topic: 'library' },
    (actor) => isPublic === true || actor.organisationId === organisationId,
  );
}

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
