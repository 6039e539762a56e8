import { IconFolder } from '@tabler/icons-react';
import { lazy, Suspense } from 'react';
import type { System } from '../../../contract/ranges/systems/entities.ts';
import { TRANSFER_DISABLED } from '../../../contract/ranges/systems/files.ts';
import { ActionButton } from '../../ui/ActionButton.tsx';
import { openDialog } from '../../ui/dialog.tsx';
import { LoadingState } from '../../ui/LoadingState.tsx';

const FileBrowser = lazy(async () => ({ default: (await import('./FileBrowser.tsx')).FileBrowser }));

export function FilesButton({ VpcId, system }: { VpcId: string; system: System }) {
  const content = () => (
    <Suspense fallback={<LoadingState />}>
      <FileBrowser VpcId={VpcId} InstanceId={system.InstanceId} />
    </Suspense>
  );
  return (
    <ActionButton
      size="xs"
      icon={IconFolder}
      disabledReason={system.Guacamole?.DisableFT ? TRANSFER_DISABLED : undefined}
      onClick={() => openDialog({ title: `Files on ${system.Name}`, wide: true, content })}
    >
      Files
    </ActionButton>
  );
}
