// An AMI belongs to one account and region. A template that is shared, published or launched elsewhere gets
// copies of its disks there, under the same ids. A copy is stored as wanted first, so it survives a restart.
import { once } from 'node:events';
import { HostUnavailableError, type Provider, type Work } from '../../../engine/provider.ts';
import { messageOf } from '../../../os/errors.ts';
import { ownerOf } from '../../hosts/registry/names.ts';
import { anyOf, type Db } from '../../platform/database/database.ts';
import type { RangeServices } from '../services.ts';

type Needs = Pick<RangeServices, 'db' | 'aws' | 'providers' | 'changes' | 'log'>;

/** Where each disk is at home, and how far its copy on `host` has come. */
export const disksSeenFrom = (db: Db, diskIds: string[], host: string) =>
  db
    .selectFrom('savedDisks')
    .leftJoin('diskCopies', (join) =>
      join.onRef('diskCopies.savedDiskId', '=', 'savedDisks.id').on('diskCopies.host', '=', host),
    )
    .select(['id', 'savedDisks.host as home', 'status', 'failure'])
    .where('id', '=', anyOf(diskIds))
    .execute();

type SeenDisk = Awaited<ReturnType<typeof disksSeenFrom>>[number];

export const isAbsentFrom = (host: string) => (disk: SeenDisk) =>
  disk.home !== host && disk.status !== 'ready';

export function createDiskCopier(needs: Needs) {
  const { db, aws, providers, changes, log } = needs;
  /** By disk and account: the first of two copies to end would close the AMI to the second. */
  const turns = new Map<string, Promise<void>>();

  async function record(savedDiskId: string, host: string, outcome: Pick<SeenDisk, 'failure'>) {
    await db
      .updateTable('diskCopies')
      .set({ ...outcome, status: outcome.failure ? 'failed' : 'ready' })
      .where((row) => row.and({ savedDiskId, host }))
      .execute();
    for (const topic of ['library', 'scenario'])
      changes.publish({ topic }, (actor) => actor.organisationId === ownerOf(host));
  }

  async function copy(diskId: string, host: string) {
    const [disk] = await disksSeenFrom(db, [diskId], host);
    if (disk?.status !== 'pending') return;
    if (aws.isPaused()) throw new HostUnavailableError('AWS is paused');
    const going = db
      .selectFrom('discardedDisks')
      .select('id')
      .where((row) => row.and({ id: diskId, host }));
    if (await going.executeTakeFirst())
      throw new HostUnavailableError('An earlier copy is still being removed');
    try {
      await aws.copyDisk(diskId, disk.home, host);
    } catch (error) {
      // It stays wanted, for `resume`. But nobody should wait for an account that is not theirs to mend.
      const hopeless = ownerOf(disk.home) !== ownerOf(host) && !providers.get(disk.home)?.status().ready;
      if (aws.signal.aborted || (error instanceof HostUnavailableError && !hopeless)) throw error;
      return record(diskId, host, { failure: `A disk could not be copied. ${messageOf(error)}` });
    }
    return record(diskId, host, { failure: null });
  }

  function queueCopy(diskId: string, host: string) {
    const key = `${diskId} ${aws.accountIdOf(host)}`;
    const run = () => copy(diskId, host);
    const turn = (turns.get(key) ?? Promise.resolve()).then(run, run).finally(() => {
      if (turns.get(key) === turn) turns.delete(key);
    });
    turns.set(key, turn);
    return turn;
  }

  /** Stores that the disks are wanted on a host. A copy that failed before gets another try. */
  async function want(tx: Db, diskIds: string[], host: string) {
    const absent = (await disksSeenFrom(tx, diskIds, host)).filter(isAbsentFrom(host));
    if (absent.length === 0) return;
    await tx
      .insertInto('diskCopies')
      .values(absent.map(({ id }) => ({ savedDiskId: id, host })))
      .onConflict((conflict) =>
        conflict
          .columns(['savedDiskId', 'host'])
          .doUpdateSet({ status: 'pending', failure: null })
          .where('diskCopies.status', '=', 'failed'),
      )
      .execute();
  }

  return {
    want,

    dropFailed: (tx: Db, diskIds: string[], host: string) =>
      tx
        .deleteFrom('diskCopies')
        .where('savedDiskId', '=', anyOf(diskIds))
        .where((row) => row.and({ host, status: 'failed' }))
        .execute(),

    /** Works on every copy that is wanted. It never rejects, and gives whether all have ended. */
    async resume() {
      let ended = true;
      const warn = (error: unknown) => {
        ended = false;
        if (!aws.signal.aborted) log.warn({ err: error }, 'Copying a disk has to wait');
      };
      const wanted = db.selectFrom('diskCopies').selectAll().where('status', '=', 'pending');
      const rows = (await wanted.execute().catch(warn)) ?? [];
      await Promise.all(rows.map(({ savedDiskId, host }) => queueCopy(savedDiskId, host).catch(warn)));
      return ended;
    },

    /** For a launch. The copy goes on if the launch is called off, since others may be waiting for it. */
    async bring(diskId: string, host: string, { signal, log: tell }: Work) {
      if (!(await disksSeenFrom(db, [diskId], host)).some(isAbsentFrom(host))) return;
      tell("Copying the template's disk to this account and region");
      await want(db, [diskId], host);
      signal.throwIfAborted();
      await Promise.race([queueCopy(diskId, host), once(signal, 'abort')]);
      signal.throwIfAborted();
      const [disk] = await disksSeenFrom(db, [diskId], host);
      if (disk?.failure) throw new Error(disk.failure);
    },
  };
}

export type DiskCopier = ReturnType<typeof createDiskCopier>;

/** The same provider, which fetches a saved disk from elsewhere when a system first needs it. */
export const fetchingDisks = (provider: Provider, copier: DiskCopier): Provider => ({
  ...provider,
  async ensureSystem(rangeId, system, work) {
    if (system.savedDiskId) await copier.bring(system.savedDiskId, provider.id, work);
    return provider.ensureSystem(rangeId, system, work);
  },
});
