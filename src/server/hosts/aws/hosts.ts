import type { AwsGateway, AwsPlace } from '../../../engine/aws-gateway.ts';
import type { Provider, ProviderEvent } from '../../../engine/provider.ts';
import type { Changes } from '../../platform/access/changes.ts';
import { anyOf, type Db } from '../../platform/database/database.ts';
import type { AwsAccountRow } from '../../platform/database/tables/aws.ts';
import type { Secrets } from '../../platform/secrets.ts';
import { storeHost } from '../registry/hosts.ts';
import { awsHostId } from '../registry/names.ts';
import { pausedGateway } from './paused.ts';

export function placeIn(account: AwsAccountRow, region: string, secrets: Secrets): AwsPlace {
  const { organisationId, accountId, roleArn: arn, externalId } = account;
  return {
    id: awsHostId(organisationId, region),
    name: `AWS ${region}`,
    ownerId: organisationId,
    accountId,
    region,
    role: arn && externalId ? { arn, externalId } : undefined,
    launchKey: secrets.open(account.sealedLaunchKey),
  };
}

interface Needs {
  db: Db;
  secrets: Secrets;
  changes: Changes;
  loadGateway: () => Promise<AwsGateway>;
  /** The server's own map, which gains and loses entries here. */
  providers: Map<string, Provider>;
  /** Adds to a provider what needs the database. */
  equip: (provider: Provider) => Provider;
}

/** Keeps one provider for each region of each connected account. */
export function createAwsHosts({ db, secrets, changes, loadGateway, providers, equip }: Needs) {
  const open = new Map<string, { place: AwsPlace; close: () => void }>();
  const listeners = new Set<(event: ProviderEvent) => void>();
  const tell = (event: ProviderEvent) => listeners.forEach((listener) => listener(event));
  const stopping = new AbortController();
  let lastSync = Promise.resolve();
  let loaded: Promise<AwsGateway> | undefined;
  let paused = false;

  async function gateway() {
    const real = await (loaded ??= loadGateway());
    return paused ? pausedGateway(real) : real;
  }

  /** A range shows why its host cannot be used. */
  const announceRanges = ({ ownerId }: AwsPlace) =>
    changes.publish({ topic: 'range' }, (actor) => actor.organisationId === ownerId);

  function requirePlace(host: string) {
    const place = open.get(host)?.place;
    if (!place) throw new Error('The AWS account that held it has been forgotten');
    return place;
  }

  function close(id: string) {
    open.get(id)?.close();
    open.delete(id);
    providers.delete(id);
  }

  async function sync() {
    const accounts = await db.selectFrom('awsAccounts').selectAll().execute();
    const wanted = accounts.flatMap((account) =>
      account.regions.map((region) => placeIn(account, region, secrets)),
    );
    const settings = await db.selectFrom('installationSettings').select('paused').executeTakeFirstOrThrow();
    const switched = paused !== settings.paused.includes('aws');
    paused = settings.paused.includes('aws');
    // Each connection has a launch key of its own, which tells it from an earlier one of the same name.
    for (const [id, { place }] of open)
      if (switched || !wanted.some((each) => each.id === id && each.launchKey === place.launchKey)) close(id);
    await db
      .deleteFrom('hosts')
      .where('kind', '=', 'aws')
      .where((host) => host.not(host('id', '=', anyOf(wanted.map(({ id }) => id)))))
      .execute();
    for (const place of wanted.filter(({ id }) => !open.has(id))) {
      const opened = (await gateway()).openProvider(place);
      opened.provider.subscribe((event) => {
        if (event.type === 'hosting') announceRanges(place);
        tell(event);
      });
      await storeHost(db, opened.provider, place.ownerId);
      providers.set(place.id, equip(opened.provider));
      open.set(place.id, { place, close: opened.close });
      if (switched) announceRanges(place);
    }
    tell({ type: 'hosting' });
    if (switched && !paused) tell({ type: 'reconnected' });
  }

  return {
    gateway,
    /** Aborted when the server stops. */
    signal: stopping.signal,
    isPaused: () => paused,
    placeOf: (host: string) => open.get(host)?.place,
    describeAmi: async (host: string, id: string) =>
      (await gateway()).describeAmi(id, requirePlace(host), stopping.signal),
    copyDisk: async (diskId: string, from: string, to: string) =>
      (await gateway()).copyDisk(diskId, requirePlace(from), requirePlace(to), stopping.signal),
    /** Hosts of one account share its limits. */
    accountIdOf: (host: string) => open.get(host)?.place.accountId,
    /** Call once a change to an account has committed. Calls take turns. */
    sync: () => (lastSync = lastSync.then(sync, sync)),

    subscribe(listener: (event: ProviderEvent) => void) {
      listeners.add(listener);
      return () => void listeners.delete(listener);
    },

    stop() {
      stopping.abort();
      for (const id of open.keys()) close(id);
    },
  };
}

export type AwsHosts = ReturnType<typeof createAwsHosts>;
