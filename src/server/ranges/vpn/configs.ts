import { randomUUID } from 'node:crypto';
import { sql } from 'kysely';
import { ApiError } from '../../../contract/errors.ts';
import type * as api from '../../../contract/ranges/vpn/endpoints.ts';
import { vpnLimitProblem } from '../../../contract/ranges/vpn/entities.ts';
import { profileOf } from '../../../contract/ranges/vpn/openvpn.ts';
import { VPN_LANE } from '../../../engine/plan-vpn.ts';
import { messageOf } from '../../../os/errors.ts';
import { providerOf } from '../../hosts/registry/hosts.ts';
import type { Tx } from '../../platform/database/database.ts';
import type { RangeRow } from '../../platform/database/tables/ranges.ts';
import { announceRange, lockRange, refuse } from '../model/intent.ts';
import type { Handler, RangeServices } from '../services.ts';
import { keysFor, rangeKeysOf, sealKeys } from './certificates.ts';
import { configsIn, vpnOf } from './queries.ts';

/** A pool is a /24 whose first address is the server's. */
const SLOTS = Array.from({ length: 253 }, (_, index) => index + 2);

const configNotFound = () => new ApiError('not_found', 'could not find VPN config');

const refuseAdminConfig = () =>
  new ApiError('forbidden', 'An Admin VPN config needs Editing permission on this range');

function hostFailed(error: unknown): never {
  throw new ApiError('hosting_unavailable', messageOf(error));
}

/** The library is large, and most servers start many times before anyone asks for a config. */
const certificates = () => import('./certificates.ts');

async function foundVpn(services: RangeServices, tx: Tx, range: RangeRow) {
  const keys = await (await certificates()).newRangeKeys(range.id);
  await sql`select pg_advisory_xact_lock(hashtext('vpn ports'))`.execute(tx);
  const neighbours = await tx
    .selectFrom('rangeVpns')
    .innerJoin('ranges', 'ranges.id', 'rangeVpns.rangeId')
    .innerJoin('hosts', 'hosts.id', 'ranges.host')
    .select('port')
    // Hosts of a kind may share an address, as those on this machine do.
    .where('hosts.kind', '=', providerOf(services, range.host).kind)
    .execute();
  const port = await providerOf(services, range.host)
    .vpn.choosePort(new Set(neighbours.map((each) => each.port)))
    .catch(hostFailed);
  return tx
    .insertInto('rangeVpns')
    .values({ rangeId: range.id, port, sealedKeys: sealKeys(services.secrets, keys) })
    .returningAll()
    .executeTakeFirstOrThrow();
}

/** By the reply a new config connects and a revoked one is cut off, unless the host is away or slow. */
async function applied(services: RangeServices, rangeId: string) {
  await services.reconciler.catchUp(rangeId, VPN_LANE);
  announceRange(services, rangeId);
}

export const createConfig: Handler<typeof api.createVpnConfig> = async (services, call) => {
  const { db, secrets } = services;
  const { actor, abilities, input } = call;
  const [id, access] = [randomUUID(), input.certAccess === 'admin' ? 'admin' : 'attacker'] as const;
  if (access === 'admin' && !abilities.canCreateAdminConfig) throw refuseAdminConfig();
  const { issue } = await certificates();

  await db.transaction().execute(async (tx) => {
    const range = await lockRange(tx, call.range.id);
    if (range.deletion) refuse('The range is being deleted');
    const { certLimit } = await tx
      .selectFrom('organisations')
      .select('certLimit')
      .where('id', '=', range.organisationId)
      .executeTakeFirstOrThrow();
    const others = await configsIn(tx, range.id).execute();
    refuse(
      vpnLimitProblem(others.filter(({ userId }) => userId === actor.userId).length, certLimit),
      'vpn_limit',
    );
    const slot = SLOTS.find(
      (each) => !others.some((other) => other.access === access && other.slot === each),
    );
    if (!slot) throw new ApiError('vpn_limit', `This range has no ${access} VPN address left`);

    const vpn = (await vpnOf(tx, range.id)) ?? (await foundVpn(services, tx, range));
    const keys = await issue(rangeKeysOf(secrets, vpn).authority, id, 'clientAuth');
    const owned = { id, rangeId: range.id, userId: actor.userId, sealedKeys: sealKeys(secrets, keys) };
    await tx
      .insertInto('vpnConfigs')
      .values({ ...owned, name: input.custName, access, system: input.certType, slot })
      .execute();
  });
  await applied(services, call.range.id);
  return { UUID: id };
};

/** A config is who someone is on the network, so nobody else gets its key, not even a manager. */
export const downloadConfig: Handler<typeof api.downloadVpnConfig> = async (
  services,
  { actor, range, abilities, input },
) => {
  const { db, secrets } = services;
  const config = await configsIn(db, range.id)
    .where('id', '=', input.UUID)
    .where('userId', '=', actor.userId)
    .executeTakeFirst();
  const vpn = await vpnOf(db, range.id);
  if (!config || !vpn) throw configNotFound();
  if (config.access === 'admin' && !abilities.canCreateAdminConfig) throw refuseAdminConfig();

  const host = await providerOf(services, range.host).vpn.hostOf(range.id).catch(hostFailed);
  const text = profileOf(
    { host, port: vpn.port },
    keysFor(secrets, vpn, config),
    config.system === 'WINDOWS',
  );
  return { config: Buffer.from(text).toString('base64') };
};

export const revokeConfig: Handler<typeof api.revokeVpnConfig> = async (
  services,
  { actor, range, abilities, input },
) => {
  const { numDeletedRows } = await services.db
    .deleteFrom('vpnConfigs')
    .where('id', '=', input.UUID)
    .where('rangeId', '=', range.id)
    .$if(!abilities.canEdit, (query) => query.where('userId', '=', actor.userId))
    .executeTakeFirstOrThrow();
  if (!numDeletedRows) throw configNotFound();
  await applied(services, range.id);
};
