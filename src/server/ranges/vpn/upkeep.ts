import pLimit from 'p-limit';
import { anyOf, type Db } from '../../platform/database/database.ts';
import { rangeChanged } from '../model/intent.ts';
import { type RangeServices, schedule } from '../services.ts';

/** The ranges that have configs, and an admin box that is on. */
const servingRanges = (db: Db) =>
  db
    .selectFrom('ranges')
    .innerJoin('vpnConfigs', 'vpnConfigs.rangeId', 'ranges.id')
    .innerJoin('systems', 'systems.rangeId', 'ranges.id')
    .select(['ranges.id', 'ranges.host'])
    .distinct()
    .where('systems.adminBox', '=', true)
    .where('systems.power', '=', 'on');

/** Has the engine look again at who may connect to the ranges where these users, or anyone, have configs. */
export async function recheckOwners(services: RangeServices, userIds: string[] | undefined) {
  const { db } = services;
  const disowned = await db
    .deleteFrom('vpnConfigs')
    .where('userId', 'is', null)
    .returning('rangeId as id')
    .execute();
  const affected = await servingRanges(db)
    .$if(userIds !== undefined, (query) => query.where('vpnConfigs.userId', '=', anyOf(userIds ?? [])))
    .execute();
  for (const { id } of [...disowned, ...affected]) rangeChanged(services, id);
}

/** Tries a failed server again, and follows the access that begins or ends by the clock alone. */
export const vpnUpkeep = schedule('vpn-upkeep', '* * * * *', async ({ db, reconciler }) => {
  await db
    .updateTable('rangeVpns')
    .set({ failedVersion: null })
    .where('failedVersion', 'is not', null)
    .execute();
  for (const { id } of await servingRanges(db).execute()) reconciler.nudge(id);
});

/** Their hosts are asked, because a client stays connected while the server restarts. */
export async function rangesHeldByVpn({ db, providers }: RangeServices) {
  const ranges = await servingRanges(db).where('autoOffHours', '>', 0).execute();
  const limit = pLimit(8);
  const answers = await Promise.all(
    ranges.map(({ id, host }) => limit(() => providers.get(host)?.vpn.sessions(id)).catch(() => [])),
  );
  return ranges.filter((_, index) => answers[index]?.length).map(({ id }) => id);
}

/** The configs of an account that may have been in other hands no longer connect. */
export async function disownVpnConfigs(tx: Db, userId: string) {
  await tx.updateTable('vpnConfigs').set({ userId: null }).where('userId', '=', userId).execute();
}
