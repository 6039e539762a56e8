// Keeps the API keys of a parent platform's users working for as long as its directory lists them.
import { sql } from 'kysely';
import pLimit from 'p-limit';
import { hasCode } from '../../../os/errors.ts';
import { isVouchedFor } from '../../platform/access/policy.ts';
import { anyOf } from '../../platform/database/database.ts';
import { schedule } from '../../platform/database/jobs.ts';
import type { PlatformServices } from '../../platform/services.ts';
import { findListing } from '../auth/directory.ts';
import { hasParentPlatform } from '../auth/parent-platform.ts';

const keyHolders = ({ db }: PlatformServices) =>
  db
    .selectFrom('users')
    .innerJoin('memberships', 'memberships.userId', 'users.id')
    .select(['users.id', 'email', 'directoryId', 'isManager', 'isOperator'])
    .where('users.id', 'in', db.selectFrom('sessions').select('userId').where('keyName', 'is not', null));

type Holder = Awaited<ReturnType<ReturnType<typeof keyHolders>['executeTakeFirstOrThrow']>>;

/** Says whether the directory has dropped someone whom it had listed. */
async function askAbout(services: PlatformServices, holder: Holder) {
  const { db, config, now } = services;
  const listing = await findListing(services, holder);
  if (!listing) return holder.directoryId !== null;

  // A key has its owner's rights, which follow the platform only at a sign-in.
  const group = holder.isManager && !holder.isOperator ? config.parentManagerGroup : undefined;
  const confirmed = group === undefined || listing.groups.includes(group);
  await db
    .updateTable('users')
    .set({ directoryId: listing.directoryId, vouchedAt: confirmed ? now() : undefined })
    .where('id', '=', holder.id)
    // An entry vouches for one account only.
    .where(
      sql<boolean>`not exists (select from users other where other.directory_id = ${listing.directoryId} and other.id <> users.id)`,
    )
    .execute();
  return false;
}

export const vouchForKeyHolders = schedule('vouch-for-key-holders', '*/5 * * * *', async (services) => {
  const { db, config, now, authenticator } = services;
  if (!hasParentPlatform(config)) return;
  const dropped: string[] = [];
  const slot = pLimit(8);
  let unavailable = false;
  const ask = async (holder: Holder) => {
    try {
      if (!unavailable && (await askAbout(services, holder))) dropped.push(holder.id);
    } catch (error) {
      // A directory that is down vouches for nobody, and drops nobody.
      if (!hasCode(error, 'parent_unavailable')) throw error;
      unavailable = true;
    }
  };
  if (config.scimUrl)
    await Promise.all((await keyHolders(services).execute()).map((each) => slot(ask, each)));

  const lapsed = await db
    .updateTable('users')
    .set({ vouchedAt: null })
    .where('vouchedAt', 'is not', null)
    .where((user) => user.or([user('id', '=', anyOf(dropped)), user.not(isVouchedFor(now()))]))
    .returning('id')
    .execute();
  if (lapsed.length > 0) authenticator.accessChanged(lapsed.map(({ id }) => id));
});
