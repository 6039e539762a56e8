import { ORIGINAL } from '../../../contract/ranges/snapshots/entities.ts';
import { anyOf, type Db, type Tx } from '../../platform/database/database.ts';
import type { SnapshotContents } from '../../platform/database/tables/captures.ts';
import { newId } from '../../platform/ids.ts';
import { runsScriptAtLaunch } from '../model/parts.ts';
import { insertCapture } from './request.ts';

interface Launch {
  tx: Tx;
  range: { id: string; organisationId: string; host: string };
  operationId: string;
}

/** Where nothing is going to run, what the systems start from already is their original. Nothing is copied. */
async function nameSources({ tx, range }: Launch, systems: SnapshotContents['systems']) {
  const captureId = newId('cap');
  await tx
    .insertInto('captures')
    .values({ id: captureId, organisationId: range.organisationId, purpose: 'original', status: 'ready' })
    .execute();
  const links = systems.map(({ id: systemId, savedDiskId }) => ({
    captureId,
    systemId,
    savedDiskId,
    borrowed: true,
  }));
  if (links.length > 0) await tx.insertInto('captureDisks').values(links).execute();
  return { captureId, systems };
}

/** One system's script or playbook may well change another, so a single one has every disk saved. */
export async function insertOriginal(launch: Launch, { subnets, systems: launched }: SnapshotContents) {
  const { captureId, systems } = launched.some(
    (system) => runsScriptAtLaunch(system) || system.playbooks?.length,
  )
    ? await insertCapture(launch.tx, { ...launch, purpose: 'original' }, launched)
    : await nameSources(launch, launched);
  const contents = JSON.stringify({ subnets, systems });
  await launch.tx
    .insertInto('snapshots')
    .values({ rangeId: launch.range.id, id: ORIGINAL, name: 'Original', captureId, contents })
    .execute();
}

/** A system that has been deleted can never be saved, so the original goes without it. Gives how many are left. */
async function leaveOutDeleted(tx: Db, rangeId: string, { captureId, contents }: Original) {
  const present = await tx
    .selectFrom('systems')
    .select('id')
    .where((system) => system.and({ rangeId, deleted: false }))
    .execute();
  const systems = contents.systems.filter(({ id }) => present.some((system) => system.id === id));
  const gone = contents.systems.filter((system) => !systems.includes(system)).map(({ id }) => id);
  if (gone.length === 0) return systems.length;
  await tx
    .deleteFrom('captureDisks')
    .where('captureId', '=', captureId)
    .where('systemId', '=', anyOf(gone))
    .execute();
  await tx
    .updateTable('snapshots')
    .set({ contents: JSON.stringify({ ...contents, systems }) })
    .where('captureId', '=', captureId)
    .execute();
  return systems.length;
}

export const failedOriginalOf = (db: Db, rangeId: string) =>
  db
    .selectFrom('snapshots')
    .innerJoin('captures', 'captures.id', 'snapshots.captureId')
    .select(['captureId', 'contents'])
    .where('snapshots.rangeId', '=', rangeId)
    .where('snapshots.id', '=', ORIGINAL)
    .where('status', '=', 'failed')
    .executeTakeFirst();

type Original = NonNullable<Awaited<ReturnType<typeof failedOriginalOf>>>;

/**
 * A launch that failed has no original. It gets another chance with a retry, when a script succeeds, and when
 * the script or the system that failed is deleted.
 */
export async function retakeOriginal(tx: Db, rangeId: string, operationId: string) {
  const original = await failedOriginalOf(tx, rangeId);
  if (!original) return;
  const status = (await leaveOutDeleted(tx, rangeId, original)) > 0 ? 'pending' : 'ready';
  await tx
    .updateTable('captures')
    .set({ status, failure: null, operationId })
    .where((capture) => capture.and({ id: original.captureId, status: 'failed' }))
    .execute();
}
