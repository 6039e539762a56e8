import { IconKey } from '@tabler/icons-react';
import { cacheCredentials, NOTHING_TO_CACHE } from '../../../contract/connect/desktops/endpoints.ts';
import type { Range } from '../../../contract/ranges/lifecycle/entities.ts';
import { useAction } from '../../api/action.ts';
import { ActionButton } from '../../ui/ActionButton.tsx';
import { openDialog } from '../../ui/dialog.tsx';
import { LogonsReport } from './LogonsReport.tsx';

function problemOf({ Systems, AdminBoxOn }: Range) {
  if (Systems.every(({ CredCaching }) => CredCaching.length === 0)) return NOTHING_TO_CACHE;
  return AdminBoxOn ? undefined : 'The Admin Box is off. Start it to connect to systems';
}

export function CacheCredsButton({ range }: { range: Range }) {
  const cache = useAction(cacheCredentials, {
    failure: 'Failed to start cred caching',
    onSuccess: ({ Logons }) =>
      openDialog({
        title: 'Cached credentials',
        wide: true,
        content: () => <LogonsReport logons={Logons} />,
      }),
  });
  // With Limited permission, even whether there are any is for the user to find out.
  if (!range.abilities.canView) return null;
  return (
    <ActionButton
      size="xs"
      icon={IconKey}
      loading={cache.isPending}
      disabledReason={problemOf(range)}
      onClick={() => cache.mutate({ VpcId: range.VpcId })}
    >
      Cache Creds
    </ActionButton>
  );
}
