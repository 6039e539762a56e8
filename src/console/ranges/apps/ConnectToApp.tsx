import { IconExternalLink } from '@tabler/icons-react';
import { connectToApp } from '../../../contract/ranges/apps/endpoints.ts';
import type { App } from '../../../contract/ranges/apps/entities.ts';
import { useAction } from '../../api/action.ts';
import { ActionButton } from '../../ui/ActionButton.tsx';
import { toast } from '../../ui/toast.ts';

export function ConnectToApp({ vpcId, app, primary }: { vpcId: string; app: App; primary?: boolean }) {
  const connect = useAction(connectToApp, {
    failure: 'Failed to connect to app',
    onSuccess({ url }) {
      // An app with an opener could send this tab to a forged sign-in page. `noopener` would hide a blocked pop-up.
      const opened = window.open(url);
      if (opened) opened.opener = null;
      else toast.error('Failed to connect to app. Allow pop-ups for this site.');
    },
  });
  return (
    <ActionButton
      size="xs"
      variant={primary ? 'filled' : 'default'}
      icon={IconExternalLink}
      aria-label={`Connect to ${app.Name}`}
      loading={connect.isPending}
      disabledReason={app.Unavailable}
      onClick={() => connect.mutate({ VpcId: vpcId, AppId: app.Id })}
    >
      Connect
    </ActionButton>
  );
}
