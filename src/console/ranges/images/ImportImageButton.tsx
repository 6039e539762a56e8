import { IconUpload } from '@tabler/icons-react';
import type { ComponentProps } from 'react';
import { ActionButton } from '../../ui/ActionButton.tsx';
import { openDialog } from '../../ui/dialog.tsx';
import { ImportForm } from './ImportForm.tsx';

export function ImportImageButton(props: Omit<ComponentProps<typeof ImportForm>, 'close'>) {
  const open = () =>
    openDialog({ title: 'Import an image', content: (close) => <ImportForm {...props} close={close} /> });
  return (
    <ActionButton size="xs" icon={IconUpload} onClick={open}>
      Import an image
    </ActionButton>
  );
}
