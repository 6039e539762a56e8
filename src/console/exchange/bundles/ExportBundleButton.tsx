import { Button, Group, Stack, Text } from '@mantine/core';
import { IconDownload, IconPackageExport } from '@tabler/icons-react';
import { useMutation } from '@tanstack/react-query';
import * as api from '../../../contract/exchange/bundles/endpoints.ts';
import { call } from '../../api/client.ts';
import { reportFailure } from '../../api/failures.ts';
import { onThisOrigin } from '../../api/upload.ts';
import { ActionButton } from '../../ui/ActionButton.tsx';
import { openDialog } from '../../ui/dialog.tsx';
import { formatSize } from '../../ui/format.ts';
import { LeftOut } from './LeftOut.tsx';

const PREPARE: Record<api.BundleKind, (id: string) => Promise<api.PreparedBundle>> = {
  template: (id) => call(api.exportTemplate, { id }),
  scenario: (id) => call(api.exportScenario, { id }),
  event: (eventId) => call(api.exportEvent, { eventId }),
};

function Download({ bundle, close }: { bundle: api.PreparedBundle; close: () => void }) {
  return (
    <Stack>
      <Text>
        <b>{bundle.FileName}</b> can be imported on another installation. It holds {formatSize(bundle.Bytes)}{' '}
        before compression.
      </Text>
      <Text c="dimmed">Whoever has the file can read the disks, passwords and answers in it.</Text>
      <LeftOut items={bundle.LeftOut} />
      <Group justify="flex-end" gap="xs">
        <Button variant="default" onClick={close}>
          Cancel
        </Button>
        <Button
          component="a"
          href={onThisOrigin(bundle.Url)}
          download={bundle.FileName}
          leftSection={<IconDownload size={15} />}
          onClick={close}
          data-autofocus
        >
          Download
        </Button>
      </Group>
    </Stack>
  );
}

export function ExportBundleButton({ kind, id }: { kind: api.BundleKind; id: string }) {
  const prepare = useMutation({
    mutationFn: () => PREPARE[kind](id),
    onSuccess: (bundle) =>
      openDialog({
        title: `Export this ${kind}`,
        content: (close) => <Download bundle={bundle} close={close} />,
      }),
    onError: (error) => reportFailure(error, `Failed to export the ${kind}`),
  });
  return (
    <ActionButton icon={IconPackageExport} loading={prepare.isPending} onClick={() => prepare.mutate()}>
      Export bundle
    </ActionButton>
  );
}
