import { customAlphabet } from 'nanoid';
import type { Db } from '../../platform/database/database.ts';
import type { Services } from '../../platform/services.ts';
import { resetMail } from './mails.ts';

const CODE_MINUTES = 60;

const newCode = customAlphabet('0123456789', 8);

/** Replaces the account's reset code. The caller sends the mail. */
export async function issueResetCode(services: Services, tx: Db, user: { userId: string; email: string }) {
  const code = newCode();
  const expiresAt = new Date(services.now().getTime() + CODE_MINUTES * 60_000);
  const row = { code: services.secrets.seal(code), guesses: 0, expiresAt };
  await tx
    .insertInto('resetCodes')
    .values({ userId: user.userId, ...row })
    .onConflict((conflict) => conflict.column('userId').doUpdateSet(row))
    .execute();
  const mail = resetMail(services.config, { email: user.email, code, minutes: CODE_MINUTES });
  return { code, expiresAt, mail };
}
