import { IconDownload } from '@tabler/icons-react';
import { getRoleTemplate } from '../../../contract/hosts/aws/endpoints.ts';
import { useAction } from '../../api/action.ts';
import { ActionButton } from '../../ui/ActionButton.tsx';
import { saveFile } from '../../ui/download.ts';

export function TemplateButton() {
  const download = useAction(getRoleTemplate, {
    failure: 'Failed to download the template',
    onSuccess: ({ Template }) => saveFile('tiltyard-role.yaml', Template),
  });
  return (
    <ActionButton
      icon={IconDownload}
      w="fit-content"
      loading={download.isPending}
      onClick={() => download.mutate({})}
    >
      Download the template
    </ActionButton>
  );
}
