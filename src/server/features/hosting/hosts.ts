import { ApiError } from '../../../contract/errors.ts';
import type { HostCheck } from '../../../contract/hosting.ts';
import type { Db } from '../../platform/database/database.ts';
import type { Services } from '../../platform/services.ts';
import { awsHostId, LOCAL_HOST, ownerOf, regionOf } from './names.ts';

type Hosts = Pick<Services, 'providers'>;

const NOT_GRANTED: HostCheck = {
  Name: 'Permission',
  Status: 'failed',
  Detail: 'Your organisation may not run ranges on this machine.',
  Mend: 'Ask the operator of this installation to allow it.',
};

async function mayUse(db: Db, organisationId: string, host: string) {
  if (host !== LOCAL_HOST) return true;
  const { localHost } = await db
    .selectFrom('organisations')
    .select('localHost')
    .where('id', '=', organisationId)
    .executeTakeFirstOrThrow();
  return localHost;
}

/** The hosts that one organisation has, as it finds them. */
export const hostsFor = ({ db, providers }: Pick<Services, 'db' | 'providers'>, organisationId: string) =>
  Promise.all(
    [...providers.values()]
      .filter(({ id }) => (ownerOf(id) ?? organisationId) === organisationId)
      .map(async (provider) => {
        const granted = await mayUse(db, organisationId, provider.id);
        return {
          provider,
          granted,
          ...(granted ? provider.status() : { ready: false, checks: [NOT_GRANTED] }),
        };
      }),
  );

/** One of an organisation's hosts, by the name that the API gives it. */
export async function hostNamed(
  services: Pick<Services, 'db' | 'providers'>,
  organisationId: string,
  name: string,
) {
  const host = (await hostsFor(services, organisationId)).find(
    ({ provider }) => regionOf(provider.id) === name,
  );
  if (!host) throw noSuchHost(name);
  return host.provider;
}

export const noSuchHost = (name: string) =>
  ApiError.onField('Host', `Your organisation has no host "${name}"`);

export const hostingReady = async (services: Pick<Services, 'db' | 'providers'>, organisationId: string) =>
  (await hostsFor(services, organisationId)).some(({ ready }) => ready);

/** For whatever launches or starts systems. Stopping and deleting stay possible once the grant is gone. */
export async function assertMayHost(
  db: Db,
  { organisationId, host }: { organisationId: string; host: string },
) {
  if (!(await mayUse(db, organisationId, host)))
    throw new ApiError('forbidden', `${NOT_GRANTED.Detail} ${NOT_GRANTED.Mend}`);
  if (!ownerOf(host)) return;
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
export function readyProvider(services: Hosts, host = LOCAL_HOST) {
  const provider = providerOf(services, host);
  const cause = problemIn(provider.status());
  if (!cause) return provider;
  throw new ApiError('hosting_unavailable', `${provider.name} cannot host ranges. ${cause}`);
}
