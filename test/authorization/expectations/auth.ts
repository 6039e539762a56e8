import { streamChanges } from '../../../src/contract/changes.ts';
import { getHosting } from '../../../src/contract/hosts/hosting.ts';
import * as api from '../../../src/contract/people/auth/endpoints.ts';
import { expectation } from '../world.ts';

const none = () => ({});
const someone = { email: 'nobody@example.test', password: 'Not-this-1' };

export default [
  expectation(api.getSignInOptions, { allowed: 'signedOut', input: none }),
  expectation(api.signIn, {
    allowed: 'signedOut',
    input: () => someone,
    passesWith: 'wrong_credentials',
    readOnly: true,
  }),
  expectation(api.createFirstOperator, {
    allowed: 'signedOut',
    input: ({ server }) => ({ ...someone, name: 'Late', token: server.services.secrets.seal('setup') }),
    passesWith: 'conflict',
    readOnly: true,
  }),
  expectation(api.signOut, { allowed: 'outsider', input: none }),
  expectation(api.getUserInfo, { allowed: 'outsider', input: none }),
  expectation(getHosting, { allowed: 'outsider', input: none }),
  expectation(streamChanges, { allowed: 'outsider', input: none }),
];
