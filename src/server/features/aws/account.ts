import { sql } from 'kysely';
import type { AwsAccount, AwsHoldings } from '../../../contract/aws/entities.ts';
import { ApiError } from '../../../contract/errors.ts';
import { anyOf } from '../../platform/database/columns.ts';
import type { Db } from '../../platform/database/database.ts';
import type { AwsAccountRow } from '../../platform/database/tables/aws.ts';
import type { Services } from '../../platform/services.ts';
import { awsHostId } from '../hosting/names.ts';
import { billedTo } from './billed.ts';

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

export function announceAws({ changes }: Services, organisationId: string) {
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

export const presentAccount = async (services: Services, account: AwsAccountRow): Promise<AwsAccount> => ({
  AccountId: account.accountId,
  RoleArn: account.roleArn ?? undefined,
  StackId: account.stackId ?? undefined,
  StackUrl: stackUrlOf(account),
  Regions: account.regions,
  Holdings: await holdingsOn(services.db, account.organisationId, hostsOf(account)),
  Billed: await billedTo(services, account),
});
