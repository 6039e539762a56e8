import { sql } from 'kysely';
import type { DesiredCapture, DesiredRange } from '../../../engine/desired.ts';
import type { Store } from '../../../engine/store.ts';
import { type Db, type Tx, updateRow } from '../../platform/database/database.ts';
import { announceRange } from '../model/intent.ts';
import { collectSoon } from '../saved-disks/collect.ts';
import { announceLibrary, showCapturing } from '../saved-disks/request.ts';
import { storageProblem } from '../saved-disks/storage.ts';
import type { RangeServices } from '../services.ts';
import { endOperations } from './operations.ts';

type Needs = Pick<RangeServices, 'db' | 'changes' | 'jobs'> & {
  /** Runs in the transaction that makes a template's capture ready. */
  onTemplateSaved: (tx: Tx, captureId: string) => Promise<void>;
};

/** A column for a query on `ranges`: what is waiting to be saved, oldest first. */
export const PENDING_CAPTURES = sql<DesiredCapture[]>`(
  select coalesce(json_agg(json_build_object('id', id, 'purpose', purpose, 'operationId', operation_id, 'disks', (
    select json_agg(json_build_object('systemId', system_id, 'diskId', saved_disk_id))
    from capture_disks where capture_id = captures.id
  )) order by created_at), '[]')
  from captures where range_id = ranges.id and status = 'pending'
)`.as('captures');

/** Systems go back to their plain state, unless another capture is waiting for them. */
const releaseSystems = (tx: Tx, rangeId: string) =>
  sql`
    update systems set state = case power when 'on' then 'running' else 'stopped' end
    where range_id = ${rangeId} and state in ('snapshotting', 'templating') and not exists (
      select from captures join capture_disks on capture_id = captures.id
      where captures.range_id = ${rangeId} and status = 'pending' and purpose <> 'original' and system_id = systems.id
    )
  `.execute(tx);

/** The disks of a capture that failed are left to the collector. An original keeps its own, for another try. */
async function failCaptures(tx: Db, which: { rangeId: string; id?: string }, failure: string) {
  const failed = tx
    .updateTable('captures')
    .set({ status: 'failed', failure })
    .where((capture) => capture.and({ ...which, status: 'pending' }));
  const rows = await failed.returning(['id', 'purpose', 'operationId']).execute();
  for (const { id, operationId } of rows.filter(({ purpose }) => purpose !== 'original')) {
    await tx.deleteFrom('captureDisks').where('captureId', '=', id).execute();
    if (operationId)
      await endOperations(tx, { rangeId: which.rangeId, id: operationId }, { status: 'failed', failure });
  }
}

/** Delete wins: what a range was still saving fails with it. */
export const abandonCaptures = (tx: Tx, rangeId: string) =>
  failCaptures(tx, { rangeId }, 'The range was deleted before its disks were saved');

export function captureRecords(needs: Needs) {
  const { db } = needs;

  /** `decide` gives the reason for failing, if there is one. */
  async function end(
    { id: rangeId }: DesiredRange,
    { id, purpose }: DesiredCapture,
    decide: (tx: Tx, organisationId: string) => Promise<string | undefined>,
  ) {
    const { range, failure } = await db.transaction().execute(async (tx) => {
      const locked = await tx
        .selectFrom('ranges')
        .select('organisationId')
        .where('id', '=', rangeId)
        .forNoKeyUpdate()
        .executeTakeFirstOrThrow();
      const reason = await decide(tx, locked.organisationId);
      if (reason) await failCaptures(tx, { rangeId, id }, reason);
      else await updateRow(tx, 'captures', id, { status: 'ready' });
      if (!reason && purpose === 'template') await needs.onTemplateSaved(tx, id);
      await releaseSystems(tx, rangeId);
      return { range: locked, failure: reason };
    });
    announceRange(needs, rangeId);
    const inLibrary = purpose === 'template' || purpose === 'image';
    if (inLibrary) announceLibrary(needs, range);
    // A template or an image may have been deleted while it was pending.
    if (failure || inLibrary) await collectSoon(needs);
  }

  return {
    async beginCapture(range, { purpose, disks }) {
      await showCapturing(
        db,
        purpose,
        disks.map(({ systemId }) => systemId),
      );
      announceRange(needs, range.id);
    },

    finishCapture: (range, capture, saved) =>
      end(range, capture, async (tx, organisationId) => {
        for (const { diskId, bytes } of saved) await updateRow(tx, 'savedDisks', diskId, { bytes });
        // A range can always be reset, so its original counts towards the limit but is not refused by it.
        if (capture.purpose === 'original') return undefined;
        return storageProblem(
          tx,
          organisationId,
          saved.reduce((sum, { bytes }) => sum + bytes, 0),
        );
      }),

    failCapture: (range, capture, cause) => end(range, capture, () => Promise.resolve(cause)),
  } satisfies Partial<Store>;
}
