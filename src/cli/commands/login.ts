import { hostname } from 'node:os';
import { text as readAll } from 'node:stream/consumers';
import { password as hiddenPrompt, text as textPrompt } from '@clack/prompts';
import { createApiKey, revokeApiKey } from '../../contract/people/auth/account.ts';
import { getUserInfo, signIn, signOut } from '../../contract/people/auth/endpoints.ts';
import {
  chooseFirstPassword,
  signInWithRecoveryCode,
  signInWithTotp,
  totpCode,
} from '../../contract/people/auth/sign-in.ts';
import { clientCommand, type Output, report } from '../client-command.ts';
import { CommandError } from '../exit-codes.ts';
import { remoteAt, urlOf } from '../remote.ts';
import { forgetLogin, loginFile, readLogin, saveLogin } from '../saved-login.ts';
import { isInteractive, printable, warn } from '../terminal.ts';

interface Flags extends Output {
  email?: string;
  code?: string;
  passwordStdin?: boolean;
  keyStdin?: boolean;
}

async function ask(kind: 'text' | 'password', message: string, withNoTerminal: string) {
  if (!isInteractive()) throw new CommandError('badInput', withNoTerminal);
  const answer = await (kind === 'text' ? textPrompt : hiddenPrompt)({ message });
  return typeof answer === 'string' ? answer : process.exit(130);
}

const firstLineOfInput = async () => (await readAll(process.stdin)).replace(/\r?\n[^]*/, '');

async function signInWithPassword(url: string, flags: Flags) {
  const email =
    flags.email ?? (await ask('text', 'Email', 'Give --email and --password-stdin, or --key-stdin.'));
  const password = flags.passwordStdin
    ? await firstLineOfInput()
    : await ask('password', 'Password', 'Give --password-stdin.');
  let step = await remoteAt(url, '').call(signIn, { email, password });

  while (step.outcome !== 'authenticated') {
    const { call } = remoteAt(url, step.token);
    if (step.outcome === 'totpRequired') {
      const code =
        flags.code ??
        (await ask(
          'text',
          'Code from your authenticator app, or a recovery code',
          'This account has MFA. Give --code.',
        ));
      step = await call(totpCode.safeParse(code).success ? signInWithTotp : signInWithRecoveryCode, { code });
    } else {
      const chosen = await ask(
        'password',
        'Choose a new password',
        `This password is temporary. Choose your own at ${url}`,
      );
      step = await call(chooseFirstPassword, { password: chosen });
    }
  }

  // A key outlasts a sign-in, and shows in Settings under a name that says where it is.
  const { call } = remoteAt(url, step.token);
  const { Id: keyId, Key: token } = await call(createApiKey, {
    name: `Command line on ${hostname()}`.slice(0, 100),
  });
  await call(signOut, {});
  return { token, keyId };
}

async function revokeSavedKey() {
  const saved = readLogin();
  if (!saved?.keyId) return;
  await remoteAt(saved.url, saved.token)
    .call(revokeApiKey, { id: saved.keyId })
    .catch(() =>
      warn(
        `The earlier key could not be revoked. If it is still listed at ${saved.url}/settings, revoke it there.`,
      ),
    );
}

export const loginCommand = clientCommand(
  'login',
  'sign in to an installation, and remember it for the other commands',
  'login https://range.example.org',
  'login --email me@example.org --password-stdin < password.txt',
  'login --key-stdin < key.txt      # with single sign-on: make an API key in Settings',
)
  .argument('[url]', 'the address of its console (TILTYARD_URL)')
  .option('--email <address>', 'your address')
  .option('--password-stdin', 'read the password from standard input')
  .option('--code <code>', 'from your authenticator app, or a recovery code')
  .option('--key-stdin', 'read an API key from standard input, in place of a password')
  .action(async (given: string | undefined, flags: Flags) => {
    const url = urlOf(given);
    const login = flags.keyStdin
      ? { token: (await firstLineOfInput()).trim() }
      : await signInWithPassword(url, flags);
    const { Profile } = await remoteAt(url, login.token).call(getUserInfo, {});
    if (readLogin()?.token !== login.token) await revokeSavedKey();
    saveLogin({ url, ...login });
    report(
      flags,
      { Url: url, Profile },
      `Signed in to ${url} as ${printable(Profile.Email)}. The key is in ${loginFile()}.`,
    );
  });

export const logoutCommand = clientCommand(
  'logout',
  'revoke the key that login made, and forget it',
  'logout',
).action(async (flags: Output) => {
  const url = readLogin()?.url;
  await revokeSavedKey();
  forgetLogin();
  report(flags, {}, url ? `Signed out of ${url}.` : 'You were not signed in.');
});
