import { z } from 'zod';
import { anyone } from '../../access.ts';
import { post } from '../../endpoint.ts';
import { id, name, nothing } from '../../fields.ts';
import { email, newPassword, signInOutcome } from './endpoints.ts';

export const totpCode = z
  .string()
  .max(100)
  .overwrite((code) => code.replaceAll(/\s/g, ''))
  .regex(/^\d{6}$/, 'Incorrect code format');

const recoveryCode = z.string().trim().min(1, 'Enter a recovery code').max(100);

export const signInWithTotp = post('auth/otp', {
  summary: "Finish a sign-in with the authenticator app's code. Send the token that came with `totpRequired`",
  access: anyone,
  input: z.object({ code: totpCode }),
  output: signInOutcome,
});

export const signInWithRecoveryCode = post('auth/recoverycode', {
  summary: 'Finish a sign-in with a recovery code. Send the token that came with `totpRequired`',
  access: anyone,
  input: z.object({ code: recoveryCode }),
  output: signInOutcome,
});

export const chooseFirstPassword = post('auth/newpassword', {
  summary: 'Replace a temporary password. Send the token that came with `newPasswordRequired`',
  access: anyone,
  input: z.object({ password: newPassword }),
  output: signInOutcome,
});

export const requestReset = post('auth/reset/request', {
  summary: 'Mail a reset code. The reply is the same whether or not the address has an account',
  access: anyone,
  input: z.object({ email }),
  output: nothing,
});

export const resetPassword = post('auth/reset', {
  summary:
    "Set a new password with a reset code. It ends the account's sign-ins and API keys, and leaves MFA on",
  access: anyone,
  input: z.object({
    email,
    code: z
      .string()
      .max(100)
      .overwrite((code) => code.replaceAll(/\s/g, ''))
      .min(1, 'Enter the reset code'),
    password: newPassword,
  }),
  output: nothing,
});

const MUST_AGREE = 'You must agree to the terms of service and privacy policy.';

export const signUp = post('auth/signup', {
  summary: 'Make a community account. The reply is the same whether or not the address has one',
  access: anyone,
  input: z.object({
    email,
    name: name('Enter your name'),
    agreeToTerms: z.boolean(MUST_AGREE).refine(Boolean, MUST_AGREE),
  }),
  output: nothing,
});

const recoveryToken = z.string().max(1000);

export const listRecoverable = post('auth/recovery/accounts', {
  summary: 'The accounts that a link from `tiltyard recover` (`/recover#token`) can recover',
  access: anyone,
  audit: false,
  input: z.object({ token: recoveryToken }),
  output: z.object({ Accounts: z.array(z.object({ UserId: z.string(), Email: z.string() })) }),
});

export const recoverAccount = post('auth/recovery', {
  summary: 'Spend that link: set a password, turn MFA off, end all other access to the account, and sign in',
  access: anyone,
  input: z.object({ token: recoveryToken, userId: id, password: newPassword }),
  output: signInOutcome,
});
