// Letting go of a region, or of the whole account.
import { type RawBuilder, sql } from 'kysely';
import type * as api from '../../../contract/aws/endpoints.ts';
import { ApiError } from '../../../contract/errors.ts';
import type { Provider } from '../../../engine/provider.ts';
import { messageOf } from '../../../os/errors.ts';
import { abandonCaptures } from '../../engine-store/captures.ts';
import { endOperations } from '../../engine-store/operations.ts';
import { anyOf } from '../../platform/database/columns.ts';
import type { Tx } from '../../platform/database/database.ts';
import type { Call } from '../../platform/http/routes.ts';
import type { Services } from '../../platform/services.ts';
import { announceLibrary } from '../captures/announce.ts';
import { collectSoon } from '../captures/collect.ts';
import { NO_HOST, ownerOf, regionOf } from '../hosting/names.ts';
import { isElsewhere, usesOf } from '../templates/uses.ts';
import { accountOf, holdingsOn, hostsOf, lockAccount } from './account.ts';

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
async function discardDisks(tx: Tx, hosts: string[]) {
  await sql`
    with copies as (delete from disk_copies where host = any(${hosts}) returning saved_disk_id, host)
    insert into discarded_disks
    select saved_disk_id, host from copies union select id, host from saved_disks where host = any(${hosts})
    on conflict do nothing
  `.execute(tx);
  await moveToCopies(tx, sql`host = any(${hosts})`, NO_HOST);
}

async function deleteLibrary(tx: Tx, organisationId: string, hosts: string[]) {
  for (const table of ['templates', 'customImages'] as const) {
    await tx
      .deleteFrom(table)
      .where('organisationId', '=', organisationId)
      .where('host', '=', anyOf(hosts))
      .execute();
  }
  await discardDisks(tx, hosts);
}

const REMOVAL_LIMIT_MS = 10 * 60_000;

const LOST = 'Its AMI was removed by a Forget of the AWS account that did not finish';

/** What has lost an AMI must not pass for ready. If AWS will not say which, a launch that misses one does. */
async function recordLosses({ db }: Services, provider: Provider, diskIds: string[]) {
  const holdings = await provider.holdings?.().catch(() => undefined);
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

async function removeDisksNow(services: Services, disks: { id: string; host: string }[]) {
  for (const provider of services.providers.values()) {
    const ids = disks.filter(({ host }) => host === provider.id).map(({ id }) => id);
    if (ids.length === 0) continue;
    try {
      await provider.removeDisks(ids, { signal: AbortSignal.timeout(REMOVAL_LIMIT_MS), log() {} });
    } catch (error) {
      await recordLosses(services, provider, ids);
      const message = `Could not remove the AMIs in ${provider.name}, so it stays connected. Try again. ${messageOf(error)}`;
      throw new ApiError('hosting_unavailable', message);
    }
  }
}

interface Departure {
  organisationId: string;
  /** Refuses, or clears away what is in the way. Gives the hosts that go. */
  prepare: (tx: Tx) => Promise<string[]>;
  finish: (tx: Tx) => Promise<unknown>;
}

/** Prepares and takes it back, which tells whether the departure is allowed, and which disks it discards. */
async function rehearse({ db }: Services, prepare: Departure['prepare']) {
  const tx = await db.startTransaction().execute();
  try {
    const hosts = await prepare(tx);
    return await tx.selectFrom('discardedDisks').selectAll().where('host', '=', anyOf(hosts)).execute();
  } finally {
    await tx.rollback().execute();
  }
}

/**
 * Our records go only once AWS has let go of all that they name, so a departure that AWS interrupts can be repeated.
 * The last step prepares again, and refuses if a range was launched in between.
 */
async function depart(services: Services, { organisationId, prepare, finish }: Departure, callAws: boolean) {
  const { db } = services;
  try {
    if (callAws) await removeDisksNow(services, await rehearse(services, prepare));
    await db.transaction().execute(async (tx) => {
      const hosts = await prepare(tx);
      await tx.deleteFrom('discardedDisks').where('host', '=', anyOf(hosts)).execute();
      await tx
        .updateTable('events')
        .set({ rangeHost: null })
        .where('organisationId', '=', organisationId)
        .where('rangeHost', '=', anyOf(hosts.map(regionOf)))
        .execute();
      await finish(tx);
    });
    await services.aws.sync();
  } finally {
    announceLibrary(services, { organisationId });
  }
  await collectSoon(services);
}

export async function setRegions(services: Services, { actor, input }: Call<typeof api.setAwsRegions>) {
  const { organisationId } = actor;
  const regions = [...new Set(input.Regions)];

  async function prepare(tx: Tx) {
    const kept = hostsOf({ organisationId, regions });
    const hosts = hostsOf(await lockAccount(tx, organisationId)).filter((host) => !kept.includes(host));
    for (const host of hosts) {
      if (Object.values(await holdingsOn(tx, organisationId, [host])).some((count) => count > 0)) {
        const problem = `${regionOf(host)} still holds ranges, templates or images. Delete them first`;
        throw ApiError.onField('Regions', problem, 'wrong_state');
      }
    }
    await discardDisks(tx, hosts);
    return hosts;
  }
  const finish = (tx: Tx) =>
    tx.updateTable('awsAccounts').set({ regions }).where('organisationId', '=', organisationId).execute();

  await depart(services, { organisationId, prepare, finish }, true);
  return {};
}

async function dropRanges(tx: Tx, hosts: string[]) {
  const ranges = await tx.deleteFrom('ranges').where('host', '=', anyOf(hosts)).returning('id').execute();
  for (const { id: rangeId } of ranges) {
    await endOperations(tx, { rangeId }, { status: 'cancelled' });
    await abandonCaptures(tx, rangeId);
  }
  return ranges.map(({ id }) => id);
}

/** Its templates go with it. Other organisations' uses of them cannot hold up one who leaves everything. */
export async function assertTemplatesUnused({ db, now }: Services, organisationId: string, abandon: boolean) {
  const account = await accountOf(db, organisationId);
  const templates = await db
    .selectFrom('templates')
    .select(['id', 'name'])
    .where('organisationId', '=', organisationId)
    .where('host', '=', anyOf(account ? hostsOf(account) : []))
    .execute();
  const uses = await usesOf(
    db,
    templates.map(({ id }) => id),
    organisationId,
    now(),
  );
  for (const { id, name } of templates) {
    const use = uses(id).find((each) => !abandon || !isElsewhere(each));
    if (use) throw new ApiError('wrong_state', `The template ${name} would be deleted, and ${use} uses it`);
  }
}

export async function forgetAccount(services: Services, organisationId: string, abandon: boolean) {
  let dropped: string[] = [];

  async function prepare(tx: Tx) {
    const hosts = hostsOf(await lockAccount(tx, organisationId));
    if (abandon) dropped = await dropRanges(tx, hosts);
    if ((await holdingsOn(tx, organisationId, hosts)).Ranges > 0)
      throw new ApiError('wrong_state', 'The account still holds ranges, which AWS bills. Delete them first');
    await deleteLibrary(tx, organisationId, hosts);
    return hosts;
  }
  const finish = (tx: Tx) =>
    tx.deleteFrom('awsAccounts').where('organisationId', '=', organisationId).execute();

  await depart(services, { organisationId, prepare, finish }, !abandon);
  for (const id of dropped) {
    services.reconciler.nudge(id);
    services.changes.publish({ topic: 'range', id }, (actor) => actor.organisationId === organisationId);
  }
  return {};
}

/** For an organisation that is being deleted, and has no ranges left. A role that is gone must not hold it up. */
export async function forgetAnyAccount(services: Services, organisationId: string) {
  if (!(await accountOf(services.db, organisationId))) return;
  await forgetAccount(services, organisationId, false).catch((error: unknown) => {
    services.log.warn(
      { err: error, organisationId },
      "A deleted organisation's AMIs are left in its account",
    );
    return forgetAccount(services, organisationId, true);
  });
}
