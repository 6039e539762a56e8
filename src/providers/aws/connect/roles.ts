import { randomUUID } from 'node:crypto';
import { AssumeRoleCommand, GetCallerIdentityCommand, STSClient } from '@aws-sdk/client-sts';
import { MINUTE_MS } from '../../../contract/units.ts';
import type { AwsRole } from '../../../engine/aws-gateway.ts';
import { messageOf } from '../../../os/errors.ts';
import type { AwsAccess } from '../options.ts';

/** Without `credentials`, the SDK looks in the usual places: the environment, a profile, an instance's role. */
export type ServerAccess = Partial<Pick<AwsAccess, 'credentials' | 'endpoint'>>;

const RENEW_EARLY_MS = 10 * MINUTE_MS;

const isDenial = (error: unknown) => error instanceof Error && error.name.startsWith('AccessDenied');

/** Everything that is done under the server's own name. */
export function createRoles(access: ServerAccess) {
  const clients = new Map<string, STSClient>();

  function stsIn(region: string) {
    const requestHandler = { connectionTimeout: 10_000, requestTimeout: 20_000, throwOnRequestTimeout: true };
    const client =
      clients.get(region) ?? new STSClient({ ...access, region, defaultsMode: 'standard', requestHandler });
    clients.set(region, client);
    return client;
  }

  async function assume(region: string, RoleArn: string, ExternalId: string | undefined) {
    const command = new AssumeRoleCommand({ RoleArn, ExternalId, RoleSessionName: 'tiltyard' });
    const { AccessKeyId, SecretAccessKey, SessionToken, Expiration } =
      (await stsIn(region).send(command)).Credentials ?? {};
    if (!AccessKeyId || !SecretAccessKey || !Expiration) throw new Error('STS gave no credentials');
    return {
      accessKeyId: AccessKeyId,
      secretAccessKey: SecretAccessKey,
      sessionToken: SessionToken,
      expiration: Expiration,
    };
  }

  /** A fault is no denial: it throws, so that it cannot pass for a safe role. */
  const canAssume = (...attempt: Parameters<typeof assume>) =>
    assume(...attempt).then(
      () => true,
      (error: unknown) => {
        if (isDenial(error)) return false;
        throw error;
      },
    );

  async function trustProblem({ arn, externalId }: AwsRole, region: string) {
    if (!(await canAssume(region, arn, externalId)))
      return 'This server cannot assume that role. Check the ARN, and that its stack was made from this set-up. A new role takes some seconds to work';
    // Another organisation here could otherwise give the same ARN, and be let in too.
    if ((await canAssume(region, arn, undefined)) || (await canAssume(region, arn, randomUUID())))
      return 'That role can be assumed without your ExternalId, so others could use it through this server. Make it from the template';
    return undefined;
  }

  return {
    async ownAccountId(region: string) {
      const { Account } = await stsIn(region).send(new GetCallerIdentityCommand());
      if (!Account) throw new Error('STS named no account');
      return Account;
    },

    roleProblem: (role: AwsRole, region: string) =>
      trustProblem(role, region).catch(
        (error: unknown) => `The role could not be checked: ${messageOf(error)}`,
      ),

    /** Fetched at the first call that needs them, and again before they run out. */
    credentialsFor(role: AwsRole | undefined, region: string): AwsAccess['credentials'] {
      if (!role) return () => stsIn(region).config.credentials();
      let held: Awaited<ReturnType<typeof assume>> | undefined;
      return async () => {
        if (!held || held.expiration.getTime() - Date.now() < RENEW_EARLY_MS)
          held = await assume(region, role.arn, role.externalId);
        return held;
      };
    },
  };
}
