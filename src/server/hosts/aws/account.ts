import { sql } from 'kysely';
import { ApiError } from '../../../contract/errors.ts';
import type { AwsAccount, AwsBilled, AwsHoldings } from '../../../contract/hosts/aws/entities.ts';
import { hourlyCost } from '../../../contract/ranges/systems/specs.ts';
import { anyOf, type Db, type Tx } from '../../platform/database/database.ts';
import type { AwsAccountRow } from '../../platform/database/tables/aws.ts';
import { priceOf } from '../registry/hosts.ts';
import { awsHostId } from '../registry/names.ts';
import type { HostServices } from '../services.ts';

const sum = (numbers: number[]) => numbers.reduce((total, each) => total + each, 0);

async function billedIn({ db, providers }: HostServices, host: string) {
  const systems = await db
    .selectFrom('systems')
    .innerJoin('ranges', 'ranges.id', 'systems.rangeId')
    .select(['adminBox', 'type', 'os', 'diskGb', 'power', 'state'])
    .where('host', '=', host)
    .execute();
  const amis = await db
    .selectFrom('savedDisks')
    .select('id')
    .where('host', '=', host)
    .union(
      db
        .selectFrom('diskCopies')
        .select('savedDiskId as id')
        .where('host', '=', host)
        .where('status', '!=', 'failed'),
    )
    .union(db.selectFrom('discardedDisks').select('id').where('host', '=', host))
    .execute();

  const existing = systems.filter(({ state }) => state !== 'terminated');
  const running = existing.filter(({ power, state }) => power === 'on' && state !== 'launch failed');
  const DiskGb = sum(existing.map(({ diskGb }) => diskGb));
  const types = providers.get(host)?.types ?? [];
  return {
    Instances: running.length,
    DiskGb,
    // Each range has one, on its admin box.
    Addresses: systems.filter(({ adminBox }) => adminBox).length,
    Amis: amis.length,
    Cost: hourlyCost(sum(running.map((system) => priceOf(types, system) ?? 0)), DiskGb) ?? 0,
  };
}

/** By our own records, so that it can be told also while AWS does not answer. */
async function billedTo(
  services: HostServices,
  { organisationId, regions }: AwsAccountRow,
): Promise<AwsBilled[]> {
  const all = await Promise.all(
    regions.map(async (Region) => ({
      Region,
      ...(await billedIn(services, awsHostId(organisationId, Region))),
    })),
  );
  return all.filter(({ Addresses, Amis }) => Addresses + Amis > 0);
}

const accounts = (db: Db, organisationId: string) =>
  db.selectFrom('awsAccounts').selectAll().where('organisationId', '=', organisationId);

export const accountOf = (db: Db, organisationId: string) => accounts(db, organisationId).executeTakeFirst();

const notConnected = () => new ApiError('wrong_state', 'No AWS account is connected');

export const connectedAccount = (db: Db, organisationId: string) =>
  accounts(db, organisationId).executeTakeFirstOrThrow(notConnected);

/** Waits for the launches under way, and keeps new ones out until the transaction ends. */
export const lockAccount = (tx: Db, organisationId: string) =>
  accounts(tx, organisationId).forUpdate().executeTakeFirstOrThrow(notConnected);

export const hostsOf = ({ organisationId, regions }: Pick<AwsAccountRow, 'organisationId' | 'regions'>) =>
  regions.map((region) => awsHostId(organisationId, region));

export function announceAws({ changes }: HostServices, organisationId: string) {
  changes.publish({ topic: 'hosting' }, (actor) => actor.organisationId === organisationId);
}

export async function holdingsOn(db: Db, organisationId: string, hosts: string[]): Promise<AwsHoldings> {
  async function countOf(table: 'ranges' | 'templates' | 'customImages') {
    const { count } = await db
      .selectFrom(table)
      .select(sql<number>`count(*)::int`.as('count'))
      .where('organisationId', '=', organisationId)
      .where('host', '=', anyOf(hosts))
      .executeTakeFirstOrThrow();
    return count;
  }
  return {
    Ranges: await countOf('ranges'),
    Templates: await countOf('templates'),
    Images: await countOf('customImages'),
  };
}

/** A pasted role does not name its stack, so the link is then to the list of stacks. */
function stackUrlOf({ stackId, stackRegion: region }: AwsAccountRow) {
  if (!region) return undefined;
  const stacks = `https://${region}.console.aws.amazon.com/cloudformation/home?region=${region}#/stacks`;
  return stackId ? `${stacks}/stackinfo?stackId=${encodeURIComponent(stackId)}` : stacks;
}

export const presentAccount = async (
  services: HostServices,
  account: AwsAccountRow,
): Promise<AwsAccount> => ({
  AccountId: account.accountId,
  RoleArn: account.roleArn ?? undefined,
  StackId: account.stackId ?? undefined,
  StackUrl: stackUrlOf(account),
  Regions: account.regions,
  Holdings: await holdingsOn(services.db, account.organisationId, hostsOf(account)),
  Billed: await billedTo(services, account),
});

export const storeRegions = (tx: Tx, organisationId: string, regions: AwsAccountRow['regions']) =>
  tx.updateTable('awsAccounts').set({ regions }).where('organisationId', '=', organisationId).execute();

export const deleteAwsAccount = (tx: Tx, organisationId: string) =>
  tx.deleteFrom('awsAccounts').where('organisationId', '=', organisationId).execute();
