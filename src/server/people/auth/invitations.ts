import { ApiError } from '../../../contract/errors.ts';
import type { Invite } from '../../../contract/people/users/entities.ts';
import { DAY_MS } from '../../../contract/units.ts';
import type { Db } from '../../platform/database/database.ts';
import { mailNow } from '../../platform/mail/mail.ts';
import { deliver } from '../../platform/mail/smtp.ts';
import type { PlatformServices } from '../../platform/services.ts';
import { deleteAccounts, insertAccounts, type Membership } from './accounts.ts';
import { alreadySignedUpMail, invitationMail } from './mails.ts';
import { insertOrganisation, removeOrganisation } from './organisations.ts';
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

const expiry = ({ now }: PlatformServices) => new Date(now().getTime() + INVITATION_DAYS * DAY_MS);

const mailOfInvite = ({ config }: PlatformServices, invite: NewInvite, invitedBy?: string) =>
  invitationMail(config, { ...invite, invitedBy, days: INVITATION_DAYS });

/** Call it after the commit. An invite keeps its password only if no mail has carried it. */
export async function mailInvites(services: PlatformServices, invites: NewInvite[], invitedBy: string) {
  const mails = invites.map((invite) => mailOfInvite(services, invite, invitedBy));
  const deliveries = await mailNow(services, mails);
  return invites.map(({ temporaryPassword, ...account }, index): Invite => {
    const { sent, mailFailure } = deliveries[index] ?? {};
    return sent ? account : { ...account, temporaryPassword, mailFailure };
  });
}

export const mailInvite = async (services: PlatformServices, invite: NewInvite, invitedBy: string) =>
  (await mailInvites(services, [invite], invitedBy))[0] ?? invite;

/** Creates pending accounts with temporary passwords. Addresses that already have an account are `skipped`. */
export async function inviteAccounts(
  services: PlatformServices,
  tx: Db,
  { people, ...membership }: Invitation,
) {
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
export async function renewInvitation(
  services: PlatformServices,
  tx: Db,
  userId: string,
): Promise<NewInvite> {
  const { temporaryPassword, passwordHash } = await newTemporaryPassword();
  const user = await tx
    .updateTable('users')
    .set({ passwordHash, passwordExpiresAt: expiry(services) })
    .where('id', '=', userId)
    .where('isPending', '=', true)
    .returning('email')
    .executeTakeFirstOrThrow(
      () => new ApiError('wrong_state', 'This user has already accepted their invitation'),
    );
  await tx.deleteFrom('signInChallenges').where('userId', '=', userId).execute();
  return { userId, email: user.email, temporaryPassword };
}

/** Only the mail tells whether the address had an account: one is sent either way, and fails alike. */
export async function signUp(services: PlatformServices, person: { email: string; name: string }) {
  const { invite, organisationId } = await services.db.transaction().execute(async (tx) => {
    const id = await insertOrganisation(tx, { name: person.name, product: 'community' });
    const { invites } = await inviteAccounts(services, tx, {
      people: [person],
      organisationId: id,
      isManager: true,
    });
    if (!invites[0]) await removeOrganisation(tx, id);
    return { invite: invites[0], organisationId: id };
  });

  const mail = invite ? mailOfInvite(services, invite) : alreadySignedUpMail(services.config, person.email);
  const [failure] = await deliver(services, [mail]);
  if (!failure) return;
  // Nobody knows its password, and it would stand in the way of another try.
  await services.db.transaction().execute(async (tx) => {
    if (invite) await deleteAccounts(tx, [invite.userId]);
    await removeOrganisation(tx, organisationId);
  });
  throw failure.final
    ? ApiError.onField('email', 'Mail to this address was refused. Check how it is spelt')
    : new ApiError('not_ready', 'The email could not be sent, so nothing was created. Try again later.');
}
