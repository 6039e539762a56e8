// Letting go of a region, or of the whole account.
import { ApiError } from '../../../contract/errors.ts';
import type * as api from '../../../contract/hosts/aws/endpoints.ts';
import { messageOf } from '../../../os/errors.ts';
import type { ExerciseServices, Handler } from '../../exercises/services.ts';
import { sendEventsToUsualHost } from '../../exercises/team-ranges/hosting.ts';
import {
  accountOf,
  deleteAwsAccount,
  holdingsOn,
  hostsOf,
  lockAccount,
  storeRegions,
} from '../../hosts/aws/account.ts';
import { regionOf } from '../../hosts/registry/names.ts';
import { isElsewhere, usesOf } from '../../library/templates/uses.ts';
import { deleteTemplatesOn } from '../../library/templates/versions.ts';
import { anyOf, type Tx } from '../../platform/database/database.ts';
import {
  deleteImagesOn,
  discardDisksOn,
  dropRanges,
  forgetDiscardedDisks,
  recordLosses,
} from '../../ranges/engine-store/departure.ts';
import { collectSoon } from '../../ranges/saved-disks/collect.ts';
import { announceLibrary } from '../../ranges/saved-disks/request.ts';
import type { RangeServices } from '../../ranges/services.ts';

async function deleteLibrary(tx: Tx, organisationId: string, hosts: string[]) {
  await deleteTemplatesOn(tx, organisationId, hosts);
  await deleteImagesOn(tx, organisationId, hosts);
  await discardDisksOn(tx, hosts);
}

const REMOVAL_LIMIT_MS = 10 * 60_000;

async function removeDisksNow(services: ExerciseServices, disks: { id: string; host: string }[]) {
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
async function rehearse({ db }: ExerciseServices, prepare: Departure['prepare']) {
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
async function depart(
  services: ExerciseServices,
  { organisationId, prepare, finish }: Departure,
  callAws: boolean,
) {
  const { db } = services;
  try {
    if (callAws) await removeDisksNow(services, await rehearse(services, prepare));
    await db.transaction().execute(async (tx) => {
      const hosts = await prepare(tx);
      await forgetDiscardedDisks(tx, hosts);
      await sendEventsToUsualHost(tx, organisationId, hosts.map(regionOf));
      await finish(tx);
    });
    await services.aws.sync();
  } finally {
    announceLibrary(services, { organisationId });
  }
  await collectSoon(services);
}

export const setRegions: Handler<typeof api.setAwsRegions> = async (services, { actor, input }) => {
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
    await discardDisksOn(tx, hosts);
    return hosts;
  }
  const finish = (tx: Tx) => storeRegions(tx, organisationId, regions);

  await depart(services, { organisationId, prepare, finish }, true);
};

export async function forgetAccount(services: ExerciseServices, organisationId: string, abandon: boolean) {
  let dropped: string[] = [];

  async function prepare(tx: Tx) {
    const hosts = hostsOf(await lockAccount(tx, organisationId));
    if (abandon) dropped = await dropRanges(tx, hosts);
    if ((await holdingsOn(tx, organisationId, hosts)).Ranges > 0)
      throw new ApiError('wrong_state', 'The account still holds ranges, which AWS bills. Delete them first');
    await deleteLibrary(tx, organisationId, hosts);
    return hosts;
  }
  const finish = (tx: Tx) => deleteAwsAccount(tx, organisationId);

  await depart(services, { organisationId, prepare, finish }, !abandon);
  for (const id of dropped) {
    services.reconciler.nudge(id);
    services.changes.publish({ topic: 'range', id }, (actor) => actor.organisationId === organisationId);
  }
}

/** For an organisation that is being deleted, and has no ranges left. A role that is gone must not hold it up. */
export async function forgetAnyAccount(services: ExerciseServices, organisationId: string) {
  if (!(await accountOf(services.db, organisationId))) return;
  await forgetAccount(services, organisationId, false).catch((error: unknown) => {
    services.log.warn(
      { err: error, organisationId },
      "A deleted organisation's AMIs are left in its account",
    );
    return forgetAccount(services, organisationId, true);
  });
}

/** Its templates go with it. Other organisations' uses of them cannot hold up one who leaves everything. */
export async function assertTemplatesUnused(
  { db, now }: RangeServices,
  organisationId: string,
  abandon: boolean,
) {
  const account = await accountOf(db, organisationId);
  const templates = await db
    .selectFrom('templates')
    .select(['id', 'name'])
    .where('organisationId', '=', organisationId)
    .where('host', '=', anyOf(account ? hostsOf(account) : []))
    .execute();
  const uses = await usesOf(db, templates, organisationId, now());
  for (const { id, name } of templates) {
    const use = uses(id).find((each) => !abandon || !isElsewhere(each));
    if (use) throw new ApiError('wrong_state', `The template ${name} would be deleted, and ${use} uses it`);
  }
}
