import { sql } from 'kysely';
import { HostUnavailableError, type Provider } from '../../../engine/provider.ts';
import { NO_HOST } from '../../hosts/registry/names.ts';
import { anyOf, type Db } from '../../platform/database/database.ts';
import type { Job } from '../../platform/database/jobs.ts';
import { PUBLIC_ORGANISATION } from '../../platform/database/tables/scenarios.ts';
import { job, type RangeServices, schedule } from '../services.ts';

// A disk that several accounts hold is billed to each. An account lets go of it once it has no use for it.
/** As `ownerOf` has it. */
const ownerOf = (host: string) => sql`split_part(${sql.ref(host)}, '/', 2)`;

/** The organisations whose snapshots, templates or images name the disk. */
const NAMERS = sql`
  select organisation_id from capture_disks join captures on captures.id = capture_id
  where capture_disks.saved_disk_id = saved_disks.id
`;

/** The hosts of the systems that started from the disk, or would if they were reverted. */
const USERS = sql`
  select ranges.host from systems join ranges on ranges.id = range_id
  where saved_disks.id in (systems.saved_disk_id, systems.source_disk_id)
`;

const READY = sql`from disk_copies ready where ready.saved_disk_id = saved_disks.id and ready.status = 'ready'`;

/** A publisher keeps its regions' copies, and a recipient those of a template that is still arriving. */
const discardUnusedCopies = (db: Db) =>
  sql`
    with spare as (
      delete from disk_copies using saved_disks
      where saved_disks.id = disk_copies.saved_disk_id and status <> 'pending'
        and disk_copies.host not in (${USERS})
        and ${ownerOf('disk_copies.host')} not in (${NAMERS})
        and not (${ownerOf('disk_copies.host')} = ${ownerOf('saved_disks.host')} and ${PUBLIC_ORGANISATION} in (${NAMERS}))
        and not exists (select from templates where copying and organisation_id = ${ownerOf('disk_copies.host')})
      returning saved_disks.id, disk_copies.host
    )
    insert into discarded_disks select id, host from spare on conflict do nothing
  `.execute(db);

/** When all who still need a disk have a copy of their own, one of those becomes the original. */
const discardOutlivedOriginals = (db: Db) =>
  sql`
    with outlived as (
      select id, host, (select min(ready.host) ${READY}) as heir from saved_disks
      where id in (select saved_disk_id from disk_copies group by 1 having bool_and(status = 'ready'))
        and ${ownerOf('saved_disks.host')} not in (${NAMERS})
        and not exists (${NAMERS} except select ${ownerOf('ready.host')} ${READY})
        and not exists (${USERS} except select ready.host ${READY})
    ),
    moved as (update saved_disks set host = heir from outlived where saved_disks.id = outlived.id),
    promoted as (delete from disk_copies using outlived where saved_disk_id = id and disk_copies.host = heir)
    insert into discarded_disks select id, host from outlived on conflict do nothing
  `.execute(db);

async function discardSpareCopies(db: Db) {
  await discardUnusedCopies(db);
  await discardOutlivedOriginals(db);
}

const REMOVAL_LIMIT_MS = 10 * 60_000;

/** A pending capture stays, whatever became of its owner: the engine may be writing its disks. */
const dropUnownedCaptures = (db: Db) =>
  sql`
    delete from captures
    where status <> 'pending'
      and not exists (select from snapshots where capture_id = captures.id)
      and not exists (select from template_versions where capture_id = captures.id)
      and not exists (select from custom_images where capture_id = captures.id)
  `.execute(db);

/** Foreign keys decide a race with a launch: either it has its disks, or it never began. */
const discardUnnamedDisks = (db: Db) =>
  sql`
    with unnamed as (
      delete from saved_disks
      where not exists (select from capture_disks where saved_disk_id = saved_disks.id)
        and not exists (select from systems where saved_disk_id = saved_disks.id)
        and not exists (select from systems where source_disk_id = saved_disks.id)
      returning id, host
    )
    insert into discarded_disks
    select id, host from unnamed where host <> ${NO_HOST}
    union select id, disk_copies.host from unnamed join disk_copies on saved_disk_id = id
    on conflict do nothing
  `.execute(db);

async function removeDiscardedDisks(db: Db, provider: Provider) {
  const rows = await db.selectFrom('discardedDisks').select('id').where('host', '=', provider.id).execute();
  const ids = rows.map(({ id }) => id);
  if (ids.length === 0) return;
  await provider.removeDisks(ids, { signal: AbortSignal.timeout(REMOVAL_LIMIT_MS), log() {} });
  await db
    .deleteFrom('discardedDisks')
    .where('host', '=', provider.id)
    .where('id', '=', anyOf(ids))
    .execute();
}

async function collect({ db, providers }: RangeServices) {
  await dropUnownedCaptures(db);
  await discardUnnamedDisks(db);
  await discardSpareCopies(db);

  // One organisation's account must not hold up the others'. What fails stays on the list.
  const failures: unknown[] = [];
  for (const provider of providers.values())
    await removeDiscardedDisks(db, provider).catch((error: unknown) => failures.push(error));
  const unforeseen = failures.filter((error) => !(error instanceof HostUnavailableError));
  if (unforeseen.length > 0) throw new AggregateError(unforeseen, 'Saved disks could not be removed');
}

const collectDisks = job('collect-disks', collect);

export const collectionJobs: Job<object, RangeServices>[] = [
  collectDisks,
  schedule('sweep-disks', '*/5 * * * *', collect),
];

/** Call once a change that lets go of saved disks has committed. Should it be lost, the sweep finds them. */
export async function collectSoon({ db, jobs }: Pick<RangeServices, 'db' | 'jobs'>) {
  await jobs.enqueue(db, collectDisks, {});
  jobs.wake(collectDisks);
}
