import { ORIGINAL } from '../../../contract/snapshots/entities.ts';
import type { Db, Tx } from '../../platform/database/database.ts';
import type { SnapshotContents } from '../../platform/database/tables/captures.ts';
import { newId } from '../../platform/ids.ts';
import { insertCapture } from '../captures/request.ts';
import { runsScriptAtLaunch } from '../scripts/parts.ts';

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

/** A launch that failed has no original. It gets another chance with a retry, and when a script succeeds. */
export async function retakeOriginal(tx: Db, rangeId: string, operationId: string) {
  await tx
    .updateTable('captures')
    .set({ status: 'pending', failure: null, operationId })
    .where('status', '=', 'failed')
    .where(
      'id',
      'in',
      tx
        .selectFrom('snapshots')
        .select('captureId')
        .where('rangeId', '=', rangeId)
        .where('id', '=', ORIGINAL),
    )
    .execute();
}
