import type { Endpoint, InputOf } from '../../../src/contract/endpoint.ts';
import type { ErrorCode } from '../../../src/contract/errors.ts';
import * as account from '../../../src/contract/people/auth/account.ts';
import * as signIn from '../../../src/contract/people/auth/sign-in.ts';
import * as sso from '../../../src/contract/people/auth/sso.ts';
import { expectation, type Role } from '../world.ts';

/** These calls concern only the caller's own account, so one world serves every role. */
const from =
  (allowed: Role | Role[]) =>
  <E extends Endpoint>(endpoint: E, input: InputOf<E>, passesWith?: ErrorCode) =>
    expectation(endpoint, { allowed, input: () => input, passesWith, readOnly: true });

const anyone = from('signedOut');
const signedIn = from('outsider');

const email = 'nobody@example.test';
const password = 'Not-this-1';
const code = '123456';

export default [
  // A full sign-in is no half-finished one, and a role is no recovery link.
  anyone(signIn.signInWithTotp, { code }, 'sign_in_expired'),
  anyone(signIn.signInWithRecoveryCode, { code }, 'sign_in_expired'),
  anyone(signIn.chooseFirstPassword, { password }, 'sign_in_expired'),
  anyone(signIn.listRecoverable, { token: 'guess' }, 'forbidden'),
  anyone(signIn.recoverAccount, { token: 'guess', userId: 'usr-1', password }, 'forbidden'),
  anyone(signIn.requestReset, { email }, 'wrong_state'),
  anyone(signIn.resetPassword, { email, code, password }, 'invalid_input'),
  anyone(signIn.signUp, { email, name: 'Nobody', agreeToTerms: true }, 'forbidden'),
  anyone(sso.startSso, {}, 'wrong_state'),
  anyone(sso.finishSso, {}, 'wrong_state'),
  from(['outsider', 'manager', 'operator'])(sso.searchParentLabs, { query: '' }, 'wrong_state'),

  signedIn(account.getAccount, {}),
  signedIn(account.updateOwnName, { name: 'Ada' }),
  signedIn(account.changePassword, { currentPassword: password, password }, 'invalid_input'),
  signedIn(account.enableMfa, {}),
  signedIn(account.confirmMfa, { code }, 'wrong_state'),
  signedIn(account.disableMfa, { code }, 'wrong_state'),
  signedIn(account.renewRecoveryCodes, { code }, 'wrong_state'),
  signedIn(account.endSignIn, { id: 'ses-1' }, 'not_found'),
  signedIn(account.endOtherSignIns, {}),
  signedIn(account.createApiKey, { name: 'CI' }),
  signedIn(account.revokeApiKey, { id: 'key-1' }, 'not_found'),
  signedIn(account.deleteAccount, {}, 'wrong_state'),
];
