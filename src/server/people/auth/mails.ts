import type { Config } from '../../platform/config.ts';
import type { Mail } from '../../platform/mail/smtp.ts';

const paragraphs = (...parts: string[]) => `${parts.join('\n\n')}\n`;

export const invitationMail = (
  { url }: Config,
  invite: { email: string; temporaryPassword: string; days: number; invitedBy?: string },
): Mail => ({
  to: invite.email,
  subject: 'Your invitation to Tiltyard',
  text: paragraphs(
    invite.invitedBy
      ? `${invite.invitedBy} has invited you to Tiltyard, a cyber range.`
      : 'Your account on Tiltyard, a cyber range, is ready.',
    `Sign in at ${url}/signin`,
    `Email: ${invite.email}\nTemporary password: ${invite.temporaryPassword}`,
    `You will then choose a password of your own. The temporary one works for ${invite.days} days.`,
  ),
});

export const resetMail = (
  { url }: Config,
  reset: { email: string; code: string; minutes: number },
): Mail => ({
  to: reset.email,
  subject: 'Your Tiltyard password reset code',
  text: paragraphs(
    `Reset code: ${reset.code}`,
    `Enter it at ${url}/signin?step=resetcode within ${reset.minutes} minutes. It works once.`,
    'If you did not ask for it, you need do nothing: your password has not changed.',
  ),
});

export const alreadySignedUpMail = ({ url }: Config, email: string): Mail => ({
  to: email,
  subject: 'You already have a Tiltyard account',
  text: paragraphs(
    'Someone tried to sign up with this address, which already has an account.',
    `Sign in at ${url}/signin, or reset your password at ${url}/signin?step=resetreq`,
    'If it was not you, you need do nothing: your account has not changed.',
  ),
});
