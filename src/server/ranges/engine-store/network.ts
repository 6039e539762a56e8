import { lookup } from 'node:dns/promises';
import { sql } from 'kysely';
import { LRUCache } from 'lru-cache';
import { vpnPoolsOf } from '../../../contract/ranges/network/layout.ts';
import { type DesiredRange, versionOf } from '../../../engine/desired.ts';
import type { NetworkSpec } from '../../../engine/provider.ts';
import type { Store } from '../../../engine/store.ts';
import type { Config } from '../../platform/config.ts';
import type { RangeRow } from '../../platform/database/tables/ranges.ts';
import type { Installation } from '../../platform/installation.ts';
import { announceRange } from '../model/intent.ts';
import type { RangeServices } from '../services.ts';
import { keysFor } from '../vpn/certificates.ts';
import { addressOf, configsOf, vpnOf } from '../vpn/queries.ts';

export const HAS_VPN_CONFIGS = sql<boolean>`exists (select from vpn_configs where range_id = ranges.id)`.as(
  'hasVpnConfigs',
);

/** Nothing while nobody may connect, so that no port is open without need. */
export async function loadVpn(
  sources: Pick<RangeServices, 'db' | 'secrets' | 'now' | 'config'>,
  range: RangeRow,
): Promise<DesiredRange['vpn']> {
  const configs = (await configsOf(sources, range)).filter(({ allowed }) => allowed);
  const vpn = await vpnOf(sources.db, range.id);
  if (!vpn || configs.length === 0) return undefined;

  const spec = {
    port: vpn.port,
    cidr: range.cidr,
    keys: keysFor(sources.secrets, vpn),
    clients: configs.map((config) => ({
      id: config.id,
      address: addressOf(range, config),
      pool: vpnPoolsOf(range.cidr)[config.access],
      ...(range.vpnDns[config.access] ?? { domains: [], dnsServers: [] }),
    })),
  };
  // The machine's OpenVPN outlives the server, and must follow when that comes back with another address.
  const version = versionOf([spec, sources.config.vpnHost]);
  return { spec: { ...spec, version }, failed: vpn.failedVersion === version };
}

export const vpnRecords = (sources: Pick<RangeServices, 'db' | 'changes'>): Pick<Store, 'recordVpn'> => ({
  async recordVpn({ id, vpn }, failure) {
    await sources.db
      .updateTable('rangeVpns')
      .set({ failure: failure ?? null, failedVersion: (failure && vpn?.spec.version) ?? null })
      .where('rangeId', '=', id)
      .execute();
    announceRange(sources, id);
  },
});

/** A range must not reach the console, also where its public address is not one of the host's own. */
export function egressPolicy(
  config: Config,
  installation: Installation,
): () => Promise<NetworkSpec['egress']> {
  const addresses = new LRUCache<string, string[]>({
    max: 1,
    ttl: 5 * 60_000,
    async fetchMethod(hostname, known = []) {
      const found = await lookup(hostname, { family: 4, all: true }).catch(() => undefined);
      return found?.map(({ address }) => `${address}/32`).toSorted() ?? known;
    },
  });

  return async () => {
    if (config.egress === 'off') return null;
    return {
      allowed: installation.settings().egressAllowed,
      blocked: (await addresses.fetch(new URL(config.url).hostname)) ?? [],
    };
  };
}
