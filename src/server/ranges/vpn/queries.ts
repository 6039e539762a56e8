import { type Selectable, sql } from 'kysely';
import { addressAt } from '../../../contract/ranges/network/addresses.ts';
import { vpnPoolsOf } from '../../../contract/ranges/network/layout.ts';
import type { VpnConfig } from '../../../contract/ranges/vpn/entities.ts';
import { hasParentPlatform } from '../../people/auth/parent-platform.ts';
import { isVouchedFor, rangeAbilitiesOf } from '../../platform/access/policy.ts';
import { permissionOn } from '../../platform/access/range-access.ts';
import type { Db } from '../../platform/database/database.ts';
import type { RangePartTables } from '../../platform/database/tables/range-parts.ts';
import type { RangeRow } from '../../platform/database/tables/ranges.ts';
import type { RangeServices } from '../services.ts';

type ConfigRow = Selectable<RangePartTables['vpnConfigs']>;

export const vpnOf = (db: Db, rangeId: string) =>
  db.selectFrom('rangeVpns').selectAll().where('rangeId', '=', rangeId).executeTakeFirst();

export const configsIn = (db: Db, rangeId: string) =>
  db
    .selectFrom('vpnConfigs')
    .selectAll('vpnConfigs')
    .where('rangeId', '=', rangeId)
    .orderBy('vpnConfigs.createdAt');

export const addressOf = (range: RangeRow, { access, slot }: ConfigRow) =>
  addressAt(vpnPoolsOf(range.cidr)[access], slot);

export const presentConfig = (range: RangeRow, config: ConfigRow): VpnConfig => ({
  UUID: config.id,
  CustName: config.name,
  Access: config.access === 'admin' ? 'admin' : 'user',
  Type: config.system,
  IpAddress: addressOf(range, config),
  Created: config.createdAt.getTime(),
});

export async function presentOwnConfigs(db: Db, range: RangeRow, userId: string) {
  const own = await configsIn(db, range.id).where('userId', '=', userId).execute();
  return own.map((config) => presentConfig(range, config));
}

/**
 * A range's configs, each with its owner and whether it may connect. That is worked out from the owner's
 * permission at each reading, so no way of losing access can leave a config working.
 */
export async function configsOf(
  { db, now, config }: Pick<RangeServices, 'db' | 'now' | 'config'>,
  range: RangeRow,
) {
  const vouchedFor = hasParentPlatform(config) ? isVouchedFor(now()) : sql.lit(true);
  const rows = await configsIn(db, range.id)
    .innerJoin('users', 'users.id', 'vpnConfigs.userId')
    .innerJoin('memberships', 'memberships.userId', 'users.id')
    .innerJoin('organisations', 'organisations.id', 'memberships.organisationId')
    .select(['users.id as ownerId', 'users.name as ownerName', 'email', 'isOperator'])
    .select(['memberships.organisationId', 'isManager', 'isCreator', 'product', vouchedFor.as('vouchedFor')])
    .select(permissionOn(range.id, sql.ref('users.id'), now()).as('permission'))
    .execute();

  return rows.map((row) => {
    const abilities = rangeAbilitiesOf(row, { ...range, permission: row.permission });
    const needed = row.access === 'admin' ? 'canCreateAdminConfig' : 'canAccess';
    return { ...row, allowed: row.vouchedFor && abilities[needed] };
  });
}
