import { type RawBuilder, sql } from 'kysely';
import type { Provider } from '../../../engine/provider.ts';
import { NO_HOST, ownerOf } from '../../hosts/registry/names.ts';
import { anyOf, type Tx } from '../../platform/database/database.ts';
import type { RangeServices } from '../services.ts';
import { abandonCaptures } from './captures.ts';
import { endOperations } from './operations.ts';

/** Makes a ready copy the original of each of these disks. One that has none gets the host `otherwise`. */
const moveToCopies = (tx: Tx, which: RawBuilder<unknown>, otherwise: string) =>
  sql`
    with moved as (
      update saved_disks set host = coalesce(
        (select min(host) from disk_copies where saved_disk_id = saved_disks.id and status = 'ready'),
        ${otherwise}
      )
      where ${which} returning id, host
    )
    delete from disk_copies using moved where saved_disk_id = moved.id and disk_copies.host = moved.host
  `.execute(tx);

/** Marks every disk on these hosts for removal. One that others still name lives on in a copy, if it has one. */
export async function discardDisksOn(tx: Tx, hosts: string[]) {
  await sql`
    with copies as (delete from disk_copies where host = any(${hosts}) returning saved_disk_id, host)
    insert into discarded_disks
    select saved_disk_id, host from copies union select id, host from saved_disks where host = any(${hosts})
    on conflict do nothing
  `.execute(tx);
  await moveToCopies(tx, sql`host = any(${hosts})`, NO_HOST);
}

const LOST = 'Its AMI was removed by a Forget of the AWS account that did not finish';

/** What has lost an AMI must not pass for ready. If AWS will not say which, a launch that misses one does. */
export async function recordLosses({ db }: RangeServices, provider: Provider, diskIds: string[]) {
  const holdings = await provider.account?.holdings().catch(() => undefined);
  if (!holdings) return;
  const lost = diskIds.filter((id) => !holdings.some(({ kind, diskId }) => kind === 'AMI' && diskId === id));
  await db.transaction().execute(async (tx) => {
    await tx
      .deleteFrom('diskCopies')
      .where('host', '=', provider.id)
      .where('savedDiskId', '=', anyOf(lost))
      .execute();
    await moveToCopies(tx, sql`host = ${provider.id} and id = any(${lost})`, provider.id);
    await sql`
      update captures set status = 'failed', failure = ${LOST} where status = 'ready' and id in (
        select capture_id from capture_disks join saved_disks on saved_disks.id = saved_disk_id
        where host = ${provider.id} and saved_disks.id = any(${lost})
      ) and organisation_id = ${ownerOf(provider.id)}
    `.execute(tx);
  });
}

export async function dropRanges(tx: Tx, hosts: string[]) {
  const ranges = await tx.deleteFrom('ranges').where('host', '=', anyOf(hosts)).returning('id').execute();
  for (const { id: rangeId } of ranges) {
    await endOperations(tx, { rangeId }, { status: 'cancelled' });
    await abandonCaptures(tx, rangeId);
  }
  return ranges.map(({ id }) => id);
}

/** Call once the hosts have removed them, or will never be asked to. */
export async function forgetDiscardedDisks(tx: Tx, hosts: string[]) {
  await tx.deleteFrom('discardedDisks').where('host', '=', anyOf(hosts)).execute();
}

export async function deleteImagesOn(tx: Tx, organisationId: string, hosts: string[]) {
  await tx
    .deleteFrom('customImages')
    .where('organisationId', '=', organisationId)
    .where('host', '=', anyOf(hosts))
    .execute();
}
