import * as account from '../../../contract/people/auth/account.ts';
import * as api from '../../../contract/people/auth/endpoints.ts';
import * as users from '../../../contract/people/users/endpoints.ts';
import { eventIdsOf } from '../../exercises/events/lists.ts';
import { type ExerciseServices, handle } from '../../exercises/services.ts';
import { accountOf } from '../../hosts/aws/account.ts';
import { hostingReady } from '../../hosts/registry/hosts.ts';
import { listAccess } from '../../people/account/access.ts';
import { assertPerson } from '../../people/account/routes.ts';
import { platformInfo } from '../../people/auth/parent-platform.ts';
import { welcome } from '../../people/auth/welcome.ts';
import { grantedRangeIds, launchersFor } from '../../people/users/grants.ts';
import { globalAbilitiesOf, manages } from '../../platform/access/policy.ts';
import { selectRow } from '../../platform/database/database.ts';
import { clearSessionCookie } from '../../platform/http/credentials.ts';
import type { Feature } from '../../platform/http/routes.ts';
import { pausedParts } from '../backup/paused.ts';
import { assertSetupToken, createOperator } from '../operator/first-operator.ts';
import { deleteAccount, deleteOrganisation, previewDeletion, removeUsers } from './deletion.ts';

export const peopleAcrossWings: Feature<ExerciseServices> = {
  jobs: [deleteOrganisation],
  routes: [
    handle(api.createFirstOperator, async (services, { input }, reply) => {
      assertSetupToken(services, input.token);
      return welcome(services, reply, { id: await createOperator(services.db, input), email: input.email });
    }),

    handle(api.getUserInfo, async (services, { actor }) => {
      const organisation = await selectRow(
        services.db,
        'organisations',
        actor.organisationId,
      ).executeTakeFirstOrThrow();
      const abilities = globalAbilitiesOf(actor);
      const aws = abilities.canConnectAws ? await accountOf(services.db, actor.organisationId) : undefined;
      return {
        Profile: {
          UserId: actor.userId,
          Email: actor.email,
          Name: actor.name,
          Events: await eventIdsOf(services.db, actor.userId),
          labs: await grantedRangeIds(services.db, actor),
        },
        Customer: {
          Name: organisation.name,
          product: organisation.product,
          hasResourceLimits: organisation.ramLimitGb !== null || organisation.vcpuLimit !== null,
        },
        ...platformInfo(services.config),
        Users: await launchersFor(services.db, actor),
        Features: {
          ansiblePlaybooks: organisation.ansiblePlaybooks,
          suggestedLabs: organisation.suggestedLabs,
        },
        Limits: { CertLimit: organisation.certLimit },
        KnowledgeBaseUrl: services.config.knowledgeBaseUrl,
        HostingSetup: { Hosting: await hostingReady(services, actor.organisationId) },
        Paused: manages(actor) ? pausedParts(services) : undefined,
        AWS: aws && { AccountId: aws.accountId, StackId: aws.stackId ?? undefined },
        abilities,
      };
    }),

    handle(account.getAccount, async (services, { actor }) => {
      const { db } = services;
      const user = await db
        .selectFrom('users')
        .select(['passwordHash', 'isMfaEnabled'])
        .where('id', '=', actor.userId)
        .executeTakeFirstOrThrow();
      const codes = await db
        .selectFrom('recoveryCodes')
        .select('userId')
        .where('userId', '=', actor.userId)
        .execute();
      return {
        HasPassword: user.passwordHash !== null,
        isMFAEnabled: user.isMfaEnabled,
        RecoveryCodesLeft: codes.length,
        ...(await listAccess(services, actor)),
        Deletion: await previewDeletion(db, actor, services.now()),
      };
    }),

    handle(account.deleteAccount, async (services, { actor, input }, reply) => {
      assertPerson(actor);
      await deleteAccount(services, actor, input.withOrganisation);
      clearSessionCookie(services.config, reply);
    }),

    handle(users.removeUsers, removeUsers),
  ],
};
