import { deleteAccount } from '../../../contract/people/auth/account.ts';
import { call, leaveForSignIn } from '../../api/client.ts';
import { reportFailure } from '../../api/failures.ts';
import { useUser } from '../../api/user.ts';
import { DangerPanel } from '../../ui/DangerPanel.tsx';
import { useAccount } from './queries.ts';

// Not an action, for the same reason as signing out: there is nobody left to read the page again for.
async function deleteAndLeave(withOrganisation: boolean) {
  await call(deleteAccount, { withOrganisation }).catch((error: unknown) => {
    reportFailure(error, 'Failed to delete account');
    throw error;
  });
  leaveForSignIn();
}

export function DeleteAccountPanel() {
  const { Profile, Customer } = useUser();
  const { Refusal, LastMember, Ranges } = useAccount().Deletion;
  const loss = LastMember
    ? `You are the last member of ${Customer.Name}, so the organisation is deleted with your account, and so are its ranges (${Ranges}), templates, custom images, playbooks, scenarios and events. This cannot be undone.`
    : `Your account and its access are deleted. The ranges that you launched stay with ${Customer.Name}. This cannot be undone.`;

  return (
    <DangerPanel
      title="Delete My Account"
      loss={loss}
      label="Delete My Account"
      question="Delete your account?"
      typeName={Profile.Email}
      disabledReason={Refusal}
      onConfirm={() => deleteAndLeave(LastMember)}
    />
  );
}
