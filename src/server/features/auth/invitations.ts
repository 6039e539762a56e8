import { ApiError } from '../../../contract/errors.ts';
import type { Invite } from '../../../contract/users/entities.ts';
import type { Db } from '../../platform/database/database.ts';
import { mailNow } from '../../platform/mail/mail.ts';
import type { Services } from '../../platform/services.ts';
import { insertAccounts, type Membership } from './accounts.ts';
import { invitationMail } from './mails.ts';
import { newTemporaryPassword } from './password-hash.ts';

const INVITATION_DAYS = 14;

/** The password is not stored, so this must reach {@link mailInvites}. */
export interface NewInvite {
  userId: string;
  email: string;
  temporaryPassword: string;
}

interface Invitation extends Membership {
  /** Addresses as the contract's `email` gives them. Without a name, the part before the @ serves. */
  people: { email: string; name?: string }[];
}

const expiry = ({ now }: Services) => new Date(now().getTime() + INVITATION_DAYS * 24 * 60 * 60 * 1000);

export const mailOfInvite = ({ config }: Services, invite: NewInvite, invitedBy?: string) =>
  invitationMail(config, { ...invite, invitedBy, days: INVITATION_DAYS });

/** Call it after the commit. An invite keeps its password only if no mail has carried it. */
export async function mailInvites(services: Services, invites: NewInvite[], invitedBy: string) {
  const mails = invites.map((invite) => mailOfInvite(services, invite, invitedBy));
  const deliveries = await mailNow(services, mails);
  return invites.map(({ temporaryPassword, ...account }, index): Invite => {
    const { sent, mailFailure } = deliveries[index] ?? {};
    return sent ? account : { ...account, temporaryPassword, mailFailure };
  });
}

export const mailInvite = async (services: Services, invite: NewInvite, invitedBy: string) =>
  (await mailInvites(services, [invite], invitedBy))[0] ?? invite;

/** Creates pending accounts with temporary passwords. Addresses that already have an account are `skipped`. */
export async function inviteAccounts(services: Services, tx: Db, { people, ...membership }: Invitation) {
  const names = new Map(people.map(({ email, name }) => [email, name]));
  const accounts = await Promise.all(
    [...names].map(async ([email, name]) => ({ email, name, ...(await newTemporaryPassword()) })),
  );
  const passwordExpiresAt = expiry(services);
  const created = await insertAccounts(
    tx,
    accounts.map(({ email, name, passwordHash }) => ({
      email,
      name,
      passwordHash,
      passwordExpiresAt,
      isPending: true,
    })),
    membership,
  );

  const ids = new Map(created.map(({ email, userId }) => [email, userId]));
  const invites: NewInvite[] = [];
  const skipped: string[] = [];
  for (const { email, temporaryPassword } of accounts) {
    const userId = ids.get(email);
    if (userId) invites.push({ userId, email, temporaryPassword });
    else skipped.push(email);
  }
  return { invites, skipped };
}

/** Gives a pending account a new temporary password. The one before it stops working. */
export async function renewInvitation(services: Services, tx: Db, userId: string): Promise<NewInvite> {
  const { temporaryPassword, passwordHash } = await newTemporaryPassword();
  const user = await tx
    .updateTable('users')
    .set({ passwordHash, passwordExpiresAt: expiry(services) })
    .where('id', '=', userId)
    .where('isPending', '=', true)
    .returning('email')
    .executeTakeFirst();
  if (!user) throw new ApiError('wrong_state', 'This user has already accepted their invitation');
  await tx.deleteFrom('signInChallenges').where('userId', '=', userId).execute();
  return { userId, email: user.email, temporaryPassword };
}
