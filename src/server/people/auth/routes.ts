import { ApiError } from '../../../contract/errors.ts';
import { getSignInOptions, signIn, signOut } from '../../../contract/people/auth/endpoints.ts';
import * as api from '../../../contract/people/auth/sign-in.ts';
import { clearSessionCookie } from '../../platform/http/credentials.ts';
import { type Feature, handle } from '../../platform/http/routes.ts';
import { canMail } from '../../platform/mail/mail.ts';
import { acceptsMail } from '../../platform/mail/smtp.ts';
import { setupRequired } from './accounts.ts';
import { signUp } from './invitations.ts';
import { mailCharges, resetCodesFromAddress, trustCaller } from './limits.ts';
import { assertOwnPlatform, platformInfo } from './parent-platform.ts';
import { openRecovery, recoverAccount } from './recovery.ts';
import { mailResetCode, resetPassword } from './reset.ts';
import { endSession, pruneSessions } from './sessions.ts';
import { signInWithCode, signInWithNewPassword, signInWithPassword } from './sign-in.ts';

export const auth: Feature = {
  jobs: [pruneSessions, mailResetCode],
  routes: [
    handle(getSignInOptions, async ({ db, config, installation }) => ({
      setupRequired: await setupRequired(db),
      sendsMail: canMail({ config, installation }),
      signUp: config.signUp === 'on',
      termsUrl: config.termsUrl,
      privacyUrl: config.privacyUrl,
      singleSignOn: config.oidcIssuer && config.oidcName,
      ...platformInfo(config),
    })),

    handle(signIn, (services, { input }, reply) => {
      assertOwnPlatform(services.config);
      return signInWithPassword(services, reply, input);
    }),

    handle(api.signInWithTotp, (services, { input }, reply) => signInWithCode(services, reply, input.code)),

    handle(api.signInWithRecoveryCode, (services, { input }, reply) =>
      signInWithCode(services, reply, input.code),
    ),

    handle(api.chooseFirstPassword, (services, { input }, reply) =>
      signInWithNewPassword(services, reply, input.password),
    ),

    handle(api.requestReset, async (services, { input, request }) => {
      const { config, limiter, jobs, db } = services;
      assertOwnPlatform(config);
      if (!canMail(services))
        throw new ApiError(
          'wrong_state',
          'This installation sends no email. Ask a manager for a reset code.',
        );
      await limiter.spendAll(mailCharges(request, input.email));
      // Whether this recipient is refused must stay untold, since only an account's address is tried.
      if (!(await acceptsMail(services)))
        throw new ApiError('not_ready', 'No email can be sent now. Ask a manager for a reset code.');
      await jobs.enqueue(db, mailResetCode, input);
      jobs.wake(mailResetCode);
    }),

    handle(api.resetPassword, async (services, { input, request }, reply) => {
      assertOwnPlatform(services.config);
      await services.limiter.countFailures([[resetCodesFromAddress, request.ip]], () =>
        resetPassword(services, input),
      );
      await trustCaller(services, reply, input.email);
    }),

    handle(api.signUp, async (services, { input: { email, name }, request }) => {
      const { config, limiter } = services;
      assertOwnPlatform(config);
      if (config.signUp === 'off')
        throw new ApiError('forbidden', 'Sign-up is off. Ask a manager for an invitation.');
      await limiter.spendAll(mailCharges(request, email));
      await signUp(services, { email, name });
    }),

    handle(api.listRecoverable, async (services, { input }) => {
      const { accounts } = await openRecovery(services, input.token);
      return { Accounts: accounts.map(({ id, email }) => ({ UserId: id, Email: email })) };
    }),

    handle(api.recoverAccount, (services, { input }, reply) => recoverAccount(services, reply, input)),

    handle(signOut, async (services, { actor }, reply) => {
      await endSession(services, actor);
      clearSessionCookie(services.config, reply);
    }),
  ],
};
