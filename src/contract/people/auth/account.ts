import { z } from 'zod';
import { signedIn } from '../../access.ts';
import { get, post } from '../../endpoint.ts';
import { epochMs, id, name, nothing } from '../../fields.ts';
import { newPassword } from './endpoints.ts';
import { totpCode } from './sign-in.ts';

const session = z.object({
  Id: z.string(),
  Created: epochMs,
  LastUsed: epochMs.nullable().describe('To within five minutes'),
  Expires: epochMs.nullable(),
});

const activeSignIn = session.extend({
  Device: z.string(),
  Address: z.string().nullable(),
  Current: z.boolean(),
});
export type ActiveSignIn = z.infer<typeof activeSignIn>;

const apiKey = session.extend({ Name: z.string() });
export type ApiKey = z.infer<typeof apiKey>;

export const getAccount = get('account', {
  summary: 'How your account is secured, and what has access to it',
  access: signedIn,
  input: nothing,
  output: z.object({
    HasPassword: z.boolean(),
    isMFAEnabled: z.boolean(),
    RecoveryCodesLeft: z.number(),
    SignIns: z.array(activeSignIn),
    ApiKeys: z.array(apiKey),
    Deletion: z.object({
      Refusal: z.string().optional().describe('Why the account cannot be deleted now'),
      LastMember: z.boolean().describe('The organisation and its ranges would go with it'),
      Ranges: z.number().describe('How many ranges would go'),
    }),
  }),
});

export const updateOwnName = post('account/name', {
  summary: 'Change your name',
  access: signedIn,
  input: z.object({ name: name('Enter your name') }),
  output: nothing,
});

export const changePassword = post('account/password', {
  summary: 'Change your password, and end your other sign-ins',
  access: signedIn,
  input: z.object({
    currentPassword: z.string().min(1, 'Enter your current password').max(1024),
    password: newPassword,
  }),
  output: nothing,
});

export const enableMfa = post('account/mfa/enable', {
  summary: 'Get a secret for an authenticator app. MFA is on once a code from it is confirmed',
  access: signedIn,
  input: nothing,
  output: z.object({
    Secret: z.string(),
    Uri: z.string().describe('The `otpauth://` address for a QR code'),
  }),
});

const recoveryCodes = z.object({
  RecoveryCodes: z.array(z.string()).describe('Shown once. Each works once'),
});

export const confirmMfa = post('account/mfa/confirm', {
  summary: "Turn MFA on with the app's first code",
  access: signedIn,
  input: z.object({ code: totpCode }),
  output: recoveryCodes,
});

const eitherCode = z.object({
  code: z.string().trim().min(1, 'Enter a code').max(100).describe('From the app, or a recovery code'),
});

export const disableMfa = post('account/mfa/disable', {
  summary: 'Turn MFA off',
  access: signedIn,
  input: eitherCode,
  output: nothing,
});

export const renewRecoveryCodes = post('account/mfa/recoverycodes', {
  summary: 'Replace your recovery codes',
  access: signedIn,
  input: eitherCode,
  output: recoveryCodes,
});

export const endSignIn = post('account/signins/end', {
  summary: 'End one of your sign-ins',
  access: signedIn,
  input: z.object({ id }),
  output: nothing,
});

export const endOtherSignIns = post('account/signins/endothers', {
  summary: 'End all your sign-ins but this one',
  access: signedIn,
  input: nothing,
  output: nothing,
});

export const createApiKey = post('account/keys/new', {
  summary: 'Make a key that acts as you',
  access: signedIn,
  input: z.object({
    name: name('Enter a name'),
    days: z.number().int().min(1).max(3650).optional().describe('Without it, the key does not expire'),
  }),
  output: z.object({ Id: z.string(), Key: z.string().describe('Shown once') }),
});

export const revokeApiKey = post('account/keys/revoke', {
  summary: 'Revoke one of your API keys',
  access: signedIn,
  input: z.object({ id }),
  output: nothing,
});

export const deleteAccount = post('account/delete', {
  summary: "Delete your community account. An organisation's last member takes it and its ranges along",
  access: signedIn,
  input: z.object({
    withOrganisation: z.boolean().default(false).describe('The last member must set this'),
  }),
  output: nothing,
});
