import { Switch } from '@mantine/core';
import { deleteAdminMarkdown, initAdminMarkdown } from '../../../contract/ranges/documents/endpoints.ts';
import { useAction } from '../../api/action.ts';
import { confirm } from '../../ui/confirm.tsx';
import { useGoToPage, useShelf } from './shelf.ts';

export function AdminReadmeSwitch() {
  const { owner, wording, Markdown } = useShelf();
  const goTo = useGoToPage();
  const failure = 'Failed to update markdown';
  const start = useAction(initAdminMarkdown, { failure });
  const remove = useAction(deleteAdminMarkdown, { failure, onSuccess: () => void goTo('markdown') });

  const askToRemove = () =>
    confirm({
      title: `Delete the ${wording.admin}?`,
      message: `What is written there will be lost. Everyone will see the ${wording.student} alone.`,
      confirmLabel: 'Delete',
      danger: true,
      onConfirm: () => remove.mutateAsync(owner),
    });

  return (
    <Switch
      size="xs"
      mt={6}
      mb="sm"
      labelPosition="left"
      label={`Separate ${wording.admin}`}
      checked={Markdown.Admin !== undefined}
      aria-busy={start.isPending}
      onChange={() =>
        Markdown.Admin ? askToRemove() : start.mutate(owner, { onSuccess: () => void goTo('admarkdown') })
      }
    />
  );
}
