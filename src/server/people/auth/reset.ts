import { timingSafeEqual } from 'node:crypto';
import { sql } from 'kysely';
import { customAlphabet } from 'nanoid';
import { ApiError } from '../../../contract/errors.ts';
import { type Db, updateRow } from '../../platform/database/database.ts';
import { job } from '../../platform/database/jobs.ts';
import { hashToken } from '../../platform/ids.ts';
import { queueMail, sendMail } from '../../platform/mail/mail.ts';
import type { PlatformServices } from '../../platform/services.ts';
import { setPassword } from './accounts.ts';
import { resetMail } from './mails.ts';
import { hashPassword } from './password-hash.ts';
import { endAllAccess } from './sessions.ts';

const CODE_MINUTES = 60;

const newCode = customAlphabet('0123456789', 8);

/** Replaces the account's reset code. The caller sends the mail. */
export async function issueResetCode(
  services: PlatformServices,
  tx: Db,
  user: { userId: string; email: string },
) {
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

const GUESSES = 5;

/** The account is looked up here and not in the request, which so takes as long for any address. */
export const mailResetCode = job<{ email: string }>('mail-reset-code', async (services, { email }) => {
  await services.db.transaction().execute(async (tx) => {
    const user = await tx
      .selectFrom('users')
      .select(['id as userId', 'email'])
      .where('email', '=', email)
      // Someone who has only single sign-on cannot mail themselves a way around the provider's rules.
      .where('passwordHash', 'is not', null)
      .executeTakeFirst();
    if (user) await queueMail(services, tx, (await issueResetCode(services, tx, user)).mail);
  });
  services.jobs.wake(sendMail);
});

const same = (one: string, other: string) =>
  timingSafeEqual(Buffer.from(hashToken(one)), Buffer.from(hashToken(other)));

/** Counts a guess, and gives the account if it was right. */
async function guess({ secrets, now }: PlatformServices, tx: Db, email: string, code: string) {
  const user = await tx
    .selectFrom('users')
    .select('id')
    .where('email', '=', email)
    .forNoKeyUpdate()
    .executeTakeFirst();
  const issued = await tx
    .updateTable('resetCodes')
    .set({ guesses: sql`guesses + 1` })
    .where('userId', '=', user?.id ?? '')
    .where('guesses', '<', GUESSES)
    .where('expiresAt', '>', now())
    .returning(['userId', 'code'])
    .executeTakeFirst();
  return issued && same(secrets.open(issued.code), code) ? issued.userId : undefined;
}

export async function resetPassword(
  services: PlatformServices,
  { email, code, password }: { email: string; code: string; password: string },
) {
  const passwordHash = await hashPassword(password);
  // A wrong guess must commit, so the refusal comes after the transaction.
  const userId = await services.db.transaction().execute(async (tx) => {
    const owner = await guess(services, tx, email, code);
    if (!owner) return undefined;
    await setPassword(tx, owner, passwordHash);
    await updateRow(tx, 'users', owner, { isEmailUnproven: false });
    await endAllAccess(services, tx, owner);
    return owner;
  });
  if (!userId) throw ApiError.onField('code', 'That code is wrong, used or expired.');
  services.authenticator.accessChanged([userId]);
}
