import { sql } from 'kysely';
import { ApiError } from '../../../contract/errors.ts';
import {
  DEFAULT_HOST,
  type HostCapabilities,
  type HostCheck,
  type HostInfo,
} from '../../../contract/hosts/hosting.ts';
import { priceFor } from '../../../contract/ranges/systems/specs.ts';
import type { Provider } from '../../../engine/provider.ts';
import type { Db } from '../../platform/database/database.ts';
import type { SystemRow } from '../../platform/database/tables/ranges.ts';
import type { Installation } from '../../platform/installation.ts';
import type { HostServices } from '../services.ts';
import { awsHostId, ownerOf, regionOf } from './names.ts';

type Hosts = Pick<HostServices, 'providers'>;
type Registry = Pick<HostServices, 'db' | 'providers'>;

const NOT_GRANTED: HostCheck = {
  Name: 'Permission',
  Status: 'failed',
  Detail: 'Your organisation may not run ranges on this machine.',
  Mend: 'Ask the operator of this installation to allow it.',
};

/** Gives a provider its row. Without an owner, the installation shares it among those that it is granted to. */
export async function storeHost(db: Db, { id, kind, name, capabilities }: Provider, organisationId?: string) {
  const row = { kind, name, organisationId, capabilities: JSON.stringify(capabilities) };
  await db
    .insertInto('hosts')
    .values({ id, ...row })
    .onConflict((conflict) => conflict.column('id').doUpdateSet(row))
    .execute();
}

/** For a query that has joined `hosts`. */
export const hostHas = (capability: keyof HostCapabilities) =>
  sql<boolean>`(hosts.capabilities ->> ${sql.lit(capability)})::boolean`;

export const presentHost = ({ id, name, kind, capabilities }: Provider): HostInfo => ({
  Id: regionOf(id),
  Name: name,
  Kind: kind,
  Capabilities: capabilities,
});

/** The installation's hosts and the organisation's own. */
const rowsFor = (db: Db, organisationId: string) =>
  db
    .selectFrom('hosts')
    .leftJoin('hostGrants as grant', (join) =>
      join.onRef('grant.hostId', '=', 'hosts.id').on('grant.organisationId', '=', organisationId),
    )
    .select([
      'hosts.id',
      sql<boolean>`hosts.organisation_id is not null or "grant".host_id is not null`.as('granted'),
    ])
    .where((host) =>
      host('hosts.organisationId', 'is', null).or('hosts.organisationId', '=', organisationId),
    );

/** The hosts that one organisation has, as it finds them. */
export async function hostsFor({ db, providers }: Registry, organisationId: string) {
  const rows = await rowsFor(db, organisationId).execute();
  return [...providers.values()].flatMap((provider) => {
    const { granted } = rows.find(({ id }) => id === provider.id) ?? {};
    if (granted === undefined) return [];
    return { provider, granted, ...(granted ? provider.status() : { ready: false, checks: [NOT_GRANTED] }) };
  });
}

/** The organisation's hosts that can get a copy of the disks on `home`. */
export async function hostsToCopyTo({ providers }: Hosts, db: Db, home: string, organisationId: string) {
  if (!providers.get(home)?.capabilities.Amis) return [];
  const hosts = await hostsFor({ db, providers }, organisationId);
  return hosts.flatMap(({ provider, granted }) => (granted && provider.capabilities.Amis ? provider.id : []));
}

/** One of an organisation's hosts, by the name that the API gives it. Without one, the first machine that it may use. */
export async function hostNamed(services: Registry, organisationId: string, name: string | undefined) {
  const hosts = await hostsFor(services, organisationId);
  const usual =
    hosts.find(({ granted, provider }) => granted && provider.machine)?.provider.id ?? DEFAULT_HOST;
  const host = hosts.find(({ provider }) => regionOf(provider.id) === (name ?? usual));
  if (!host) throw noSuchHost(name ?? usual);
  return host.provider;
}

export const noSuchHost = (name: string) =>
  ApiError.onField('Host', `Your organisation has no host "${name}"`);

export const hostingReady = async (services: Registry, organisationId: string) =>
  (await hostsFor(services, organisationId)).some(({ ready }) => ready);

/** For whatever launches or starts systems. Stopping and deleting stay possible once the grant is gone. */
export async function assertMayHost(
  db: Db,
  { organisationId, host }: { organisationId: string; host: string },
) {
  if (!ownerOf(host)) {
    if ((await rowsFor(db, organisationId).where('hosts.id', '=', host).executeTakeFirst())?.granted) return;
    throw new ApiError('forbidden', `${NOT_GRANTED.Detail} ${NOT_GRANTED.Mend}`);
  }
  // In a transaction, this keeps the account from being forgotten until the range is stored.
  const account = await db
    .selectFrom('awsAccounts')
    .select('regions')
    .where('organisationId', '=', organisationId)
    .forShare()
    .executeTakeFirst();
  if (!account?.regions.some((region) => awsHostId(organisationId, region) === host))
    throw noSuchHost(regionOf(host));
}

/** The provider of a range that exists, whether or not it can be reached now. */
export function providerOf({ providers }: Hosts, host: string) {
  const provider = providers.get(host);
  if (!provider)
    throw new ApiError('hosting_unavailable', `This range's host (${regionOf(host)}) is not set up`);
  return provider;
}

/** Why a host can do no work now, if it cannot. */
export function problemIn({ ready, checks }: { ready: boolean; checks: HostCheck[] }) {
  return ready
    ? undefined
    : (checks.find((check) => check.Status === 'failed')?.Detail ?? 'It is not ready yet');
}

/** A provider that can take new work now. */
export function readyProvider(services: Hosts, host: string) {
  const provider = providerOf(services, host);
  const cause = problemIn(provider.status());
  if (!cause) return provider;
  throw new ApiError('hosting_unavailable', `${provider.name} cannot host ranges. ${cause}`);
}

/** A host that the organisation may use, and that can take new work now. */
export async function readyHostNamed(services: Registry, organisationId: string, name: string | undefined) {
  const { id: host } = await hostNamed(services, organisationId, name);
  await assertMayHost(services.db, { organisationId, host });
  return readyProvider(services, host);
}

/** An admin box that is only the range's router is free, or no range with priced systems would have a total. */
export function priceOf(types: Provider['types'], system: Pick<SystemRow, 'adminBox' | 'type' | 'os'>) {
  const type = types.find(({ Id }) => Id === system.type);
  if (type || !system.adminBox) return priceFor(type, system.os);
  return types.some(({ Price }) => Price !== undefined) ? 0 : undefined;
}

/** A host that sends no bill knows no prices. This is the same provider, with the operator's on its system types. */
export function withLocalPrices(provider: Provider, installation: Installation): Provider {
  if (provider.capabilities.Billed) return provider;
  return new Proxy(provider, {
    get(target, key) {
      if (key === 'types') {
        const { localPrices } = installation.settings();
        return target.types.map((type) => ({ ...type, Price: localPrices[type.Id] ?? type.Price }));
      }
      const value: unknown = Reflect.get(target, key);
      // Private fields cannot be reached through a proxy.
      return typeof value === 'function' ? (value.bind(target) as unknown) : value;
    },
  });
}
