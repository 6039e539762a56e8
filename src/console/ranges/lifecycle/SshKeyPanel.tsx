import { Group, Text } from '@mantine/core';
import { IconDownload } from '@tabler/icons-react';
import { getSshKey } from '../../../contract/ranges/lifecycle/endpoints.ts';
import type { Range } from '../../../contract/ranges/lifecycle/entities.ts';
import { useAction } from '../../api/action.ts';
import { ActionButton } from '../../ui/ActionButton.tsx';
import { fileStem, saveFile } from '../../ui/download.ts';
import { Panel } from '../../ui/Panel.tsx';

function Download({ range, Type, children }: { range: Range; Type: 'pem' | 'pub'; children: string }) {
  const download = useAction(getSshKey, {
    failure: 'Failed to download SSH Key',
    onSuccess: ({ Key }) => saveFile(`${fileStem(range.Name)}.${Type}`, Key),
  });
  return (
    <ActionButton
      icon={IconDownload}
      loading={download.isPending}
      onClick={() => download.mutate({ VpcId: range.VpcId, Type })}
    >
      {children}
    </ActionButton>
  );
}

export const SshKeyPanel = ({ range }: { range: Range }) => (
  <Panel title="SSH key">
    <Text c="dimmed" mb="sm">
      The private key signs in as root to every system of this range, and to no other range.
    </Text>
    <Group gap="xs">
      <Download range={range} Type="pem">
        Private key (.pem)
      </Download>
      <Download range={range} Type="pub">
        Public key (.pub)
      </Download>
    </Group>
  </Panel>
);
