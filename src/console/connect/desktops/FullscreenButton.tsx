import { useFullscreenDocument } from '@mantine/hooks';
import { IconMaximize, IconMinimize } from '@tabler/icons-react';
import { IconButton } from '../../ui/ActionButton.tsx';
import { toast } from '../../ui/toast.ts';

/** The whole page, so that its dialogs and toasts come along. */
export function FullscreenButton() {
  const { fullscreen, toggle } = useFullscreenDocument();
  return (
    <IconButton
      label={fullscreen ? 'Leave full screen' : 'Full screen'}
      icon={fullscreen ? IconMinimize : IconMaximize}
      onClick={() => void toggle().catch(() => toast.error('The browser did not allow full screen'))}
    />
  );
}
