import { Stack, Text } from '@mantine/core';
import { useState } from 'react';
import { forgetAws, listOrphans } from '../../../contract/hosts/aws/endpoints.ts';
import type { AwsAccount } from '../../../contract/hosts/aws/entities.ts';
import { counted } from '../../../contract/text.ts';
import { useAction } from '../../api/action.ts';
import { call } from '../../api/client.ts';
import { ActionButton } from '../../ui/ActionButton.tsx';
import { confirm } from '../../ui/confirm.tsx';
import { StillBilled } from './StillBilled.tsx';
import type { Sweep } from './SweepPanel.tsx';

export function ForgetButton({ account }: { account: AwsAccount }) {
  const { AccountId, RoleArn, Holdings, Billed } = account;
  const [sweeping, setSweeping] = useState<string>();
  const forget = useAction(forgetAws, {
    failure: 'Failed to detach account',
    success: `Forgot the AWS account ${AccountId}`,
  });
  const library = `${counted(Holdings.Templates, 'template')} and ${counted(Holdings.Images, 'image')}`;
  const hasLibrary = Holdings.Templates + Holdings.Images > 0;
  const stack = RoleArn && (
    <Text c="dimmed">
      The stack stays until you delete it in AWS. After deleting it, wait 10 minutes before you connect again.
    </Text>
  );

  const askToAbandon = (sweep?: Sweep) =>
    confirm({
      title: `Forget ${AccountId} and leave everything in it?`,
      message: (
        <Stack gap="xs">
          <Text>
            The account holds {counted(Holdings.Ranges, 'range')}, {library}. Tiltyard forgets them all and
            removes nothing.
            {Holdings.Ranges > 0 && ' To leave nothing behind, cancel and delete the ranges first.'}
          </Text>
          <StillBilled billed={Billed} sweep={sweep} />
          <Text c="dimmed">If you connect this account again, the sweep finds them and can remove them.</Text>
        </Stack>
      ),
      confirmLabel: 'Forget and leave',
      danger: true,
      typeName: AccountId,
      onConfirm: () => forget.mutateAsync({ Abandon: true }),
    });
  const askToForget = (sweep?: Sweep) =>
    confirm({
      title: `Forget ${AccountId}?`,
      message: (
        <Stack gap="xs">
          <Text>
            No range can be launched there afterwards.
            {hasLibrary && ` Its ${library} are deleted with their AMIs.`}
          </Text>
          <StillBilled billed={[]} sweep={sweep} />
          {stack}
        </Stack>
      ),
      confirmLabel: 'Forget',
      danger: true,
      typeName: hasLibrary ? AccountId : undefined,
      onConfirm: () => forget.mutateAsync({}),
    });

  /** Leftovers stay behind either way, so each question begins with a sweep. */
  function button(label: string, ask: (sweep?: Sweep) => unknown) {
    async function sweepAndAsk() {
      setSweeping(label);
      const sweep = await call(listOrphans, {}).catch(() => undefined);
      setSweeping(undefined);
      ask(sweep);
    }
    return (
      <ActionButton loading={sweeping === label} onClick={() => void sweepAndAsk()}>
        {label}
      </ActionButton>
    );
  }

  if (Holdings.Ranges > 0) return button('Forget', askToAbandon);
  // A failure may pass. If the role is gone it will not, and nothing can be removed through it.
  return (
    <>
      {button('Forget', askToForget)}
      {forget.isError && button('Forget and leave', askToAbandon)}
    </>
  );
}
