import { Stack } from '@mantine/core';
import { type Pausable, resumePaused } from '../../../contract/installation/operator/paused.ts';
import { useAction } from '../../api/action.ts';
import { useUser } from '../../api/user.ts';
import { ActionButton } from '../../ui/ActionButton.tsx';
import { confirm } from '../../ui/confirm.tsx';
import { Notice } from '../../ui/Notice.tsx';

const wording = {
  aws: {
    name: 'AWS',
    title: 'AWS is paused',
    meanwhile: 'Ranges there run on and are billed, but this server does not touch them.',
    onResume:
      'This server takes the ranges on AWS over, and carries out what is waiting, such as stops and deletions. Two servers would undo each other’s work there.',
  },
  mail: {
    name: 'mail',
    title: 'Mail is paused',
    meanwhile: 'Nothing is sent, so passwords and codes are shown to whoever issues them.',
    onResume: 'Mail that was waiting when the backup was taken is sent too.',
  },
};

function PausedNotice({ What }: { What: Pausable }) {
  const { name, title, meanwhile, onResume } = wording[What];
  const { canOperate } = useUser().abilities;
  const resume = useAction(resumePaused, { failure: `Failed to resume ${name}`, success: `Resumed ${name}` });
  const ask = () =>
    confirm({
      title: `Resume ${name}?`,
      message: `Resume only if the installation that was backed up has stopped for good. ${onResume}`,
      confirmLabel: 'Resume',
      onConfirm: () => resume.mutateAsync({ What }),
    });
  const button = (
    <ActionButton size="xs" onClick={ask}>
      Resume {name}
    </ActionButton>
  );
  return (
    <Notice tone="warning" title={title} action={canOperate && button}>
      This installation was restored from a backup. {meanwhile} {!canOperate && 'The operator can resume it.'}
    </Notice>
  );
}

/** Stands above every page of a manager's, for as long as a restore's pause lasts. */
export function PausedNotices() {
  const { Paused = [] } = useUser();
  if (Paused.length === 0) return null;
  return (
    <Stack gap="xs" mb="md">
      {Paused.map((What) => (
        <PausedNotice key={What} What={What} />
      ))}
    </Stack>
  );
}
