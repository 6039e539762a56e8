import { Stack } from '@mantine/core';
import { useRange } from '../lifecycle/queries.ts';
import { useSystem } from '../systems/current-system.ts';
import { CachedPanel } from './CachedPanel.tsx';
import { ConsolePanel } from './ConsolePanel.tsx';

export function CredentialsPage() {
  const range = useRange();
  const system = useSystem();
  return (
    <Stack>
      {system.Guacamole && <ConsolePanel range={range} system={system} />}
      <CachedPanel range={range} system={system} />
    </Stack>
  );
}
