import { sql, type UpdateObject } from 'kysely';
import { NO_ANSWER } from '../../../contract/ranges/systems/states.ts';
import type { DesiredRange, DesiredSystem } from '../../../engine/desired.ts';
import type { Store } from '../../../engine/store.ts';
import { audienceOfRange } from '../../platform/access/range-access.ts';
import type { Db } from '../../platform/database/database.ts';
import type { Tables } from '../../platform/database/tables.ts';
import { announceRange, handedOver } from '../model/intent.ts';
import { openOperation } from '../model/operations.ts';
import { collectSoon } from '../saved-disks/collect.ts';
import { retakeOriginal } from '../saved-disks/original.ts';
import { announceLibrary } from '../saved-disks/request.ts';
import { abandonCaptures, captureRecords } from './captures.ts';
import { diskRecords } from './disks.ts';
import { loadRange, type Sources } from './load.ts';
import { vpnRecords } from './network.ts';
import { endOperations, noteFailure, operationRecords } from './operations.ts';
import { playbookRecords } from './playbooks.ts';

const NOW = sql<Date>`now()`;

/** Once a range is being deleted, its systems show that and nothing else. */
const sameSystem = (db: Db, system: DesiredSystem) =>
  db
    .updateTable('systems')
    .where('id', '=', system.id)
    .where('revision', '=', system.revision)
    .where(sql<boolean>`(select deletion is null from ranges where id = range_id)`);

const sameRange = (db: Db, range: DesiredRange) =>
  db.updateTable('ranges').where('id', '=', range.id).where('revision', '=', range.revision);

/** For what happens to a system without anyone having asked. */
async function openOwnOperation(tx: Db, system: DesiredSystem, title: string) {
  const range = await tx
    .selectFrom('ranges')
    .select(['id', 'organisationId'])
    .where('id', '=', system.rangeId)
    .executeTakeFirstOrThrow();
  return openOperation(tx, { range, title, userId: null });
}

/** The floors above have the rest. */
type RangeStore = Omit<Store, 'seedOf' | 'recordPlanting' | 'beginAction' | 'recordAction'>;

export function createRangeStore(sources: Sources & Parameters<typeof captureRecords>[0]): RangeStore {
  const { db, changes } = sources;
  const announce = (rangeId: string) => announceRange(sources, rangeId);

  async function updateSystem(system: DesiredSystem, values: UpdateObject<Tables, 'systems'>) {
    await sameSystem(db, system)
      .set({ ...values, changedAt: NOW })
      .execute();
    announce(system.rangeId);
  }

  return {
    ...operationRecords(sources),
    ...captureRecords(sources),
    ...diskRecords(sources),
    ...vpnRecords(sources),
    ...playbookRecords(sources),

    rangeIds: async () => (await db.selectFrom('ranges').select('id').execute()).map(({ id }) => id),

    load: (rangeId) => loadRange(sources, rangeId),

    async settleRange(range) {
      await sameRange(db, range).set({ settled: true, networkMade: true, changedAt: NOW }).execute();
      announce(range.id);
    },

    async failRange(range, failure) {
      await db.transaction().execute(async (tx) => {
        const failed = await sameRange(tx, range)
          .set({ settled: true, failure, changedAt: NOW })
          .executeTakeFirst();
        if (failed.numUpdatedRows > 0)
          await endOperations(tx, { rangeId: range.id }, { status: 'failed', failure });
      });
      announce(range.id);
    },

    async forgetRange({ id: rangeId, operationId }) {
      // Once the range is gone, so is the list of who could see it.
      const audience = await audienceOfRange(db, rangeId);
      const forgotten = await db.transaction().execute(async (tx) => {
        const gone = await tx
          .deleteFrom('ranges')
          .where('id', '=', rangeId)
          .returning(['operationId', 'organisationId'])
          .executeTakeFirst();
        if (gone) await endOperations(tx, { rangeId, id: gone.operationId }, { status: 'succeeded' });
        await endOperations(tx, { rangeId }, { status: 'cancelled' });
        await abandonCaptures(tx, rangeId);
        return gone;
      });
      changes.publish({ topic: 'range', id: rangeId }, audience);
      changes.operationEnded(operationId);
      if (forgotten) announceLibrary(sources, forgotten);
      await collectSoon(sources);
    },

    showSystem: (system, state) =>
      updateSystem(system, { state, launched: true, madeGeneration: system.spec.diskGeneration }),

    settleSystem: (system, state, failure) =>
      updateSystem(system, {
        state,
        settled: true,
        failure: failure ?? null,
        sizeBefore: null,
        launched: system.launched || state === 'running',
        madeGeneration: state === 'launch failed' ? undefined : system.spec.diskGeneration,
      }),

    async recoverSystem(system, fell) {
      await db.transaction().execute(async (tx) => {
        const operationId = await openOwnOperation(tx, system, `Restart ${system.name}`);
        await sameSystem(tx, system)
          .set({
            ...handedOver(operationId),
            state: 'starting',
            fellAtRevision: fell ? system.revision + 1 : null,
          })
          .execute();
      });
      announce(system.rangeId);
    },

    acceptPowerOff: (system) =>
      updateSystem(system, {
        power: 'off',
        state: 'stopped',
        settled: true,
        fellAtRevision: system.revision,
      }),

    async recordSilence(system) {
      await db.transaction().execute(async (tx) => {
        const marked = await sameSystem(tx, system).set({ unreachable: true }).executeTakeFirst();
        if (marked.numUpdatedRows > 0)
          await noteFailure(tx, system.operationId, `${system.name}: ${NO_ANSWER}`);
      });
    },

    recordAnswer: (system) => updateSystem(system, { unreachable: false }),

    async acceptTermination(system) {
      const failure = `Its instance was terminated outside Tiltyard${system.adminBox ? '' : ', and its disk is gone'}`;
      await db.transaction().execute(async (tx) => {
        const { numUpdatedRows } = await sameSystem(tx, system)
          .set({ power: 'off', state: 'terminated', settled: true, failure, changedAt: NOW })
          .executeTakeFirst();
        // Work under way fails with it. Otherwise an operation of its own tells of it in the range's activity.
        if (numUpdatedRows === 0n || !system.settled) return;
        const operationId = await openOwnOperation(tx, system, `${system.name} was terminated`);
        await sameSystem(tx, system).set({ operationId }).execute();
      });
      announce(system.rangeId);
    },

    recordHostKey: (system, hostPublicKey) => updateSystem(system, { hostPublicKey }),

    async forgetSystem(system) {
      await db
        .deleteFrom('systems')
        .where('id', '=', system.id)
        .where('revision', '=', system.revision)
        .execute();
      announce(system.rangeId);
      await collectSoon(sources);
    },

    async recordScript(system, status, output) {
      await db
        .updateTable('launchScripts')
        .set({ status, output, built: status === 'succeeded' || undefined })
        .where('systemId', '=', system.id)
        .execute();
      if (status === 'succeeded') await retakeOriginal(db, system.rangeId, system.operationId);
      announce(system.rangeId);
    },
  };
}
