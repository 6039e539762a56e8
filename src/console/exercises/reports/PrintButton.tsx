import { useWindowEvent } from '@mantine/hooks';
import { IconPrinter } from '@tabler/icons-react';
import { useRef } from 'react';
import { ActionButton } from '../../ui/ActionButton.tsx';

/** Paper is white, so the page takes the light theme while it prints, however printing was asked for. */
export function PrintButton() {
  const theme = useRef<string>(undefined);
  const { dataset } = document.documentElement;
  useWindowEvent('beforeprint', () => {
    theme.current = dataset.mantineColorScheme;
    document.documentElement.setAttribute('data-mantine-color-scheme', 'light');
  });
  useWindowEvent('afterprint', () => {
    if (theme.current) document.documentElement.setAttribute('data-mantine-color-scheme', theme.current);
  });
  return (
    <ActionButton icon={IconPrinter} onClick={() => window.print()}>
      Print
    </ActionButton>
  );
}
