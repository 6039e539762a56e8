import { Anchor } from '@mantine/core';
import { lazy, Suspense } from 'react';
import { openDialog } from '../../ui/dialog.tsx';
import { LoadingState } from '../../ui/LoadingState.tsx';

const TITLE = 'How do permissions work?';

const HelpText = lazy(async () => ({ default: (await import('./HelpText.tsx')).HelpText }));

function showHelp() {
  openDialog({
    title: TITLE,
    wide: true,
    content: () => (
      <Suspense fallback={<LoadingState />}>
        <HelpText heading={TITLE} />
      </Suspense>
    ),
  });
}

export const PermissionsHelp = () => (
  <Anchor component="button" type="button" onClick={showHelp}>
    {TITLE}
  </Anchor>
);
