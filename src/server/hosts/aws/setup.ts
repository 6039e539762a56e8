// From the first click until a role has been accepted.
import { ApiError } from '../../../contract/errors.ts';
import * as api from '../../../contract/hosts/aws/endpoints.ts';
import { type AwsRegion, type AwsSetup, partsOfArn } from '../../../contract/hosts/aws/entities.ts';
import { contains, isAddress, PRIVATE_BLOCKS } from '../../../contract/ranges/network/addresses.ts';
import { messageOf } from '../../../os/errors.ts';
import type { Actor } from '../../platform/access/policy.ts';
import type { AwsAccountRow, AwsSetupRow } from '../../platform/database/tables/aws.ts';
import type { Call } from '../../platform/http/routes.ts';
import { hashToken, newId, newToken } from '../../platform/ids.ts';
import type { RateLimit } from '../../platform/rate-limits.ts';
import type { HostServices } from '../services.ts';
import { accountOf, announceAws } from './account.ts';

const WAIT_MS = 24 * 3600_000;

/** Each makes the server call AWS under its own name. */
const attempts: RateLimit = { what: 'attempts to connect AWS', count: 30, seconds: 600 };

const alreadyConnected = () =>
  new ApiError('conflict', 'An AWS account is connected already. Forget it first');
const notWaiting = () => new ApiError('wrong_state', 'No set-up is under way. Choose Connect AWS first');

const waitingSetups = ({ db, now }: HostServices) =>
  db.selectFrom('awsSetups').selectAll().where('expiresAt', '>', now());

export const setupOf = (services: HostServices, organisationId: string) =>
  waitingSetups(services).where('organisationId', '=', organisationId).executeTakeFirst();

/** The token must not travel in the clear, and AWS cannot reach a private address. */
function canBeCalledBack(address: string) {
  const { protocol, hostname } = new URL(address);
  const isPrivate = isAddress(hostname)
    ? [...PRIVATE_BLOCKS, '127.0.0.0/8'].some((block) => contains(block, hostname))
    : !hostname.includes('.');
  return protocol === 'https:' && !isPrivate;
}

async function stackOf({ aws, config, secrets }: HostServices, setup: AwsSetupRow) {
  const { serverAccountId, externalId, region, sealedToken } = setup;
  const callBack = canBeCalledBack(config.url)
    ? { url: `${config.url}/api/${api.reportStack.path}`, token: secrets.open(sealedToken) }
    : undefined;
  return (await aws.gateway()).roleStack(
    { serverAccountId, externalId, callBack },
    { region, templateUrl: config.awsTemplateUrl },
  );
}

export const presentSetup = async (services: HostServices, setup: AwsSetupRow): Promise<AwsSetup> => ({
  Region: setup.region,
  ExternalId: setup.externalId,
  SetupUrl: (await stackOf(services, setup)).url,
  QuickCreate: services.config.awsTemplateUrl !== undefined,
  CallsBack: canBeCalledBack(services.config.url),
  Failure: setup.failure ?? undefined,
});

async function serverAccountFor(services: HostServices, actor: Actor, region: AwsRegion) {
  if (await accountOf(services.db, actor.organisationId)) throw alreadyConnected();
  await services.limiter.spend(attempts, actor.organisationId);
  const gateway = await services.aws.gateway();
  return gateway.ownAccountId(region).catch((error: unknown) => {
    services.log.warn({ err: error }, 'The server could not sign in to AWS');
    // The cause may name the server's files and accounts.
    const mend = actor.isOperator
      ? `Give it some, such as AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, and start it again. (${messageOf(error)})`
      : 'Ask the operator of this installation to give it some.';
    throw new ApiError('hosting_unavailable', `This server has no AWS credentials that work. ${mend}`);
  });
}

export async function beginSetup(services: HostServices, { actor, input }: Call<typeof api.beginAwsSetup>) {
  const { organisationId } = actor;
  const fresh = {
    region: input.Region,
    serverAccountId: await serverAccountFor(services, actor, input.Region),
    sealedToken: services.secrets.seal(newToken()),
    expiresAt: new Date(services.now().getTime() + WAIT_MS),
    failure: null,
  };
  const setup = await services.db
    .insertInto('awsSetups')
    .values({ ...fresh, organisationId, externalId: newId('tiltyard') })
    .onConflict((conflict) => conflict.column('organisationId').doUpdateSet(fresh))
    .returningAll()
    .executeTakeFirstOrThrow();
  announceAws(services, organisationId);
  return presentSetup(services, setup);
}

const updateSetup = (db: HostServices['db'], organisationId: string, values: Partial<AwsSetupRow>) =>
  db.updateTable('awsSetups').set(values).where('organisationId', '=', organisationId).execute();

export async function cancelSetup(services: HostServices, { actor }: Call<typeof api.cancelAwsSetup>) {
  await updateSetup(services.db, actor.organisationId, { expiresAt: null });
  announceAws(services, actor.organisationId);
}

export async function roleTemplate(services: HostServices, { actor }: Call<typeof api.getRoleTemplate>) {
  const { db } = services;
  // A connected role's stack is updated with the same parameters that it was made with.
  const setup = (await accountOf(db, actor.organisationId))?.roleArn
    ? await db
        .selectFrom('awsSetups')
        .selectAll()
        .where('organisationId', '=', actor.organisationId)
        .executeTakeFirst()
    : await setupOf(services, actor.organisationId);
  if (!setup) throw notWaiting();
  return { Template: (await stackOf(services, setup)).template };
}

type NewAccount = Pick<AwsAccountRow, 'organisationId' | 'accountId' | 'regions'> & Partial<AwsAccountRow>;

async function storeAccount({ aws, db, secrets }: HostServices, account: NewAccount) {
  const sealedLaunchKey = secrets.seal(await (await aws.gateway()).newLaunchKey());
  await db.transaction().execute(async (tx) => {
    await tx
      .insertInto('awsAccounts')
      .values({ ...account, sealedLaunchKey })
      .onConflict((conflict) => conflict.doNothing())
      .returning('accountId')
      .executeTakeFirstOrThrow(alreadyConnected);
    await updateSetup(tx, account.organisationId, { expiresAt: null });
  });
  await aws.sync();
  return { AccountId: account.accountId };
}

async function acceptRole(services: HostServices, setup: AwsSetupRow, roleArn: string, stackId?: string) {
  const { organisationId, externalId, region } = setup;
  await services.limiter.spend(attempts, organisationId);
  const gateway = await services.aws.gateway();
  const problem = await gateway.roleProblem({ arn: roleArn, externalId }, region);
  if (problem) throw ApiError.onField('RoleArn', problem);
  return storeAccount(services, {
    organisationId,
    accountId: partsOfArn(roleArn).accountId,
    roleArn,
    externalId,
    stackId,
    stackRegion: stackId ? partsOfArn(stackId).region : region,
    regions: [region],
  });
}

export async function connectRole(services: HostServices, { actor, input }: Call<typeof api.connectRole>) {
  if (await accountOf(services.db, actor.organisationId)) throw alreadyConnected();
  const setup = await setupOf(services, actor.organisationId);
  if (!setup) throw notWaiting();
  return acceptRole(services, setup, input.RoleArn);
}

/** Anyone in the AWS account can read the ExternalId. The token shows that the stack is from this set-up. */
export async function reportStack(services: HostServices, { input }: Call<typeof api.reportStack>) {
  const setup = await waitingSetups(services).where('externalId', '=', input.ExternalId).executeTakeFirst();
  if (!setup || hashToken(services.secrets.open(setup.sealedToken)) !== hashToken(input.Token))
    throw new ApiError('not_found', 'Nobody is waiting for this stack');
  try {
    await acceptRole(services, setup, input.RoleArn, input.StackId);
  } catch (error) {
    if (error instanceof ApiError) {
      await updateSetup(services.db, setup.organisationId, { failure: error.message });
      announceAws(services, setup.organisationId);
    }
    throw error;
  }
}

export async function connectOwnAccount(
  services: HostServices,
  { actor, input }: Call<typeof api.connectOwnAccount>,
) {
  const accountId = await serverAccountFor(services, actor, input.Region);
  return storeAccount(services, { organisationId: actor.organisationId, accountId, regions: [input.Region] });
}
