import { Button, Group, Paper, SimpleGrid, Stack, Text } from '@mantine/core';
import { IconDownload } from '@tabler/icons-react';
import { ActionButton } from '../../ui/ActionButton.tsx';
import { openDialog } from '../../ui/dialog.tsx';
import { saveFile } from '../../ui/download.ts';

function RecoveryCodes({ codes, close }: { codes: string[]; close: () => void }) {
  const download = () => saveFile('tiltyard-recovery-codes.txt', `${codes.join('\n')}\n`);
  return (
    <Stack>
      <Text>
        If you lose your authenticator app, each of these signs you in once. They are not shown again.
      </Text>
      <Paper withBorder p="sm">
        <SimpleGrid
          component="ul"
          cols={{ base: 1, xs: 2 }}
          spacing={6}
          m={0}
          p={0}
          ff="monospace"
          ta="center"
        >
          {codes.map((code) => (
            <Text key={code} component="li" display="block">
              {code}
            </Text>
          ))}
        </SimpleGrid>
      </Paper>
      <Group justify="flex-end" gap="xs">
        <ActionButton data-autofocus icon={IconDownload} onClick={download}>
          Download
        </ActionButton>
        <Button onClick={close}>I have saved them</Button>
      </Group>
    </Stack>
  );
}

export const showRecoveryCodes = (codes: string[]) =>
  openDialog({
    title: 'Save your recovery codes',
    shownOnce: true,
    content: (close) => <RecoveryCodes codes={codes} close={close} />,
  });
