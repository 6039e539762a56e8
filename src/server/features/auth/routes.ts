import * as api from '../../../contract/auth/endpoints.ts';
import { globalAbilitiesOf, manages } from '../../access/policy.ts';
import { clearSessionCookie } from '../../platform/http/credentials.ts';
import { type Feature, handle } from '../../platform/http/routes.ts';
import { canMail } from '../../platform/mail/mail.ts';
import { accountOf } from '../aws/account.ts';
import { pausedParts } from '../backup/paused.ts';
import { eventIdsOf } from '../events/lists.ts';
import { hostingReady } from '../hosting/hosts.ts';
import { grantedRangeIds } from '../users/granted-ranges.ts';
import { launchersFor } from '../users/launchers.ts';
import { assertSetupToken, createOperator, setupRequired } from './first-operator.ts';
import { platformInfo } from './parent-platform.ts';
import { mailResetCode } from './reset.ts';
import { endSession, pruneSessions } from './sessions.ts';
import { signInRoutes } from './sign-in-routes.ts';
import { welcome } from './welcome.ts';

export const auth: Feature = {
  jobs: [pruneSessions, mailResetCode],
  routes: [
    handle(api.getSignInOptions, async ({ db, config, installation }) => ({
      setupRequired: await setupRequired(db),
      sendsMail: canMail({ config, installation }),
      signUp: config.signUp === 'on',
      termsUrl: config.termsUrl,
      privacyUrl: config.privacyUrl,
      singleSignOn: config.oidcIssuer && config.oidcName,
      ...platformInfo(config),
    })),

    handle(api.createFirstOperator, async (services, { input }, reply) => {
      assertSetupToken(services, input.token);
      return welcome(services, reply, { id: await createOperator(services.db, input), email: input.email });
    }),

    ...signInRoutes,

    handle(api.signOut, async (services, { actor }, reply) => {
      await endSession(services, actor);
      clearSessionCookie(services.config, reply);
      return {};
    }),

    handle(api.getUserInfo, async (services, { actor }) => {
      const organisation = await services.db
        .selectFrom('organisations')
        .selectAll()
        .where('id', '=', actor.organisationId)
        .executeTakeFirstOrThrow();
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
  ],
};
