import { IconPencil, IconTrash } from '@tabler/icons-react';
import { useNavigate } from '@tanstack/react-router';
import { saveApp } from '../../../contract/ranges/apps/endpoints.ts';
import type { App } from '../../../contract/ranges/apps/entities.ts';
import type { Range } from '../../../contract/ranges/lifecycle/entities.ts';
import { useAction } from '../../api/action.ts';
import { IconButton } from '../../ui/ActionButton.tsx';
import { confirm } from '../../ui/confirm.tsx';
import { ConnectToApp } from './ConnectToApp.tsx';

export function AppActions({ range, app, primary }: { range: Range; app: App; primary?: boolean }) {
  const navigate = useNavigate();
  const { VpcId: vpcId } = range;
  const remove = useAction(saveApp, { failure: 'Failed to update lab app', success: `Deleted ${app.Name}` });
  const edit = () => navigate({ to: '/labs/$vpcId/apps/$appId/edit', params: { vpcId, appId: app.Id } });
  const ask = () =>
    confirm({
      title: `Delete ${app.Name}?`,
      message: 'Whoever has it open is disconnected. The system that serves it is not changed.',
      confirmLabel: 'Delete Application',
      danger: true,
      onConfirm: () => remove.mutateAsync({ VpcId: vpcId, AppId: app.Id, Delete: true }),
    });

  return (
    <>
      <ConnectToApp vpcId={vpcId} app={app} primary={primary} />
      {range.abilities.canEdit && (
        <>
          <IconButton label={`Edit ${app.Name}`} icon={IconPencil} onClick={edit} />
          <IconButton label={`Delete ${app.Name}`} icon={IconTrash} onClick={ask} />
        </>
      )}
    </>
  );
}
