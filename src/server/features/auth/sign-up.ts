import { ApiError } from '../../../contract/errors.ts';
import { newId } from '../../platform/ids.ts';
import { deliver } from '../../platform/mail/smtp.ts';
import type { Services } from '../../platform/services.ts';
import { inviteAccounts, mailOfInvite } from './invitations.ts';
import { alreadySignedUpMail } from './mails.ts';

/** Only the mail tells whether the address had an account: one is sent either way, and fails alike. */
export async function signUp(services: Services, person: { email: string; name: string }) {
  const organisationId = newId('org');
  const invite = await services.db.transaction().execute(async (tx) => {
    await tx
      .insertInto('organisations')
      .values({ id: organisationId, name: person.name, product: 'community' })
      .execute();
    const { invites } = await inviteAccounts(services, tx, {
      people: [person],
      organisationId,
      isManager: true,
    });
    if (!invites[0]) await tx.deleteFrom('organisations').where('id', '=', organisationId).execute();
    return invites[0];
  });

  const mail = invite ? mailOfInvite(services, invite) : alreadySignedUpMail(services.config, person.email);
  const [failure] = await deliver(services, [mail]);
  if (!failure) return;
  // Nobody knows its password, and it would stand in the way of another try.
  await services.db.transaction().execute(async (tx) => {
    if (invite) await tx.deleteFrom('users').where('id', '=', invite.userId).execute();
    await tx.deleteFrom('organisations').where('id', '=', organisationId).execute();
  });
  throw failure.final
    ? ApiError.onField('email', 'Mail to this address was refused. Check how it is spelt')
    : new ApiError('not_ready', 'The email could not be sent, so nothing was created. Try again later.');
}
