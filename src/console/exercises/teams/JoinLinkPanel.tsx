import { Group, Stack, Text } from '@mantine/core';
import { IconLinkOff, IconQrcode } from '@tabler/icons-react';
import { useQuery } from '@tanstack/react-query';
import { QRCodeSVG } from 'qrcode.react';
import { setJoinLink } from '../../../contract/exercises/events/joining.ts';
import { useAction } from '../../api/action.ts';
import { useEditForm } from '../../api/edit-form.ts';
import { Loaded } from '../../api/Loaded.tsx';
import { ActionButton } from '../../ui/ActionButton.tsx';
import { confirm } from '../../ui/confirm.tsx';
import { Copyable } from '../../ui/Copyable.tsx';
import { openDialog } from '../../ui/dialog.tsx';
import { Fact, Facts } from '../../ui/Facts.tsx';
import { Form } from '../../ui/Form.tsx';
import { NumberField, numberIn } from '../../ui/NumberField.tsx';
import { Panel } from '../../ui/Panel.tsx';
import { joinLinkQuery } from './queries.ts';

const FAILURE = 'Failed to update the join link';

interface Link {
  code: string;
  url: string;
}

const showToRoom = ({ code, url }: Link) =>
  openDialog({
    title: 'Join this event',
    wide: true,
    content: () => (
      <Stack align="center" gap="xs" pb="md" ta="center">
        <QRCodeSVG value={url} size={320} marginSize={3} title="The join link as a QR code" />
        <Text fz={24} c="dimmed" mt="md" style={{ overflowWrap: 'anywhere' }}>
          {new URL(url).host}/join
        </Text>
        <Text fz="min(64px, 8vw)" ff="monospace" fw={600} lh={1.1}>
          {code}
        </Text>
      </Stack>
    ),
  });

function SizeForm({ eventId, limit, enabled }: { eventId: string; limit: number; enabled: boolean }) {
  const form = useEditForm(setJoinLink, {
    always: ['eventId', 'enabled'],
    stored: { enabled, teamSizeLimit: limit },
    toInput: (values) => ({ ...values, eventId, teamSizeLimit: numberIn(values.teamSizeLimit) }),
    failure: FAILURE,
  });
  function submit() {
    // No change for a page that shows the link as open, so saving there does not undo a revocation.
    form.setFieldValue('enabled', true);
    form.submit();
  }
  return (
    <Form
      form={{ ...form, submit }}
      submitLabel={enabled ? 'Save' : 'Create join link'}
      submitDisabled={enabled && !form.isUnsaved()}
    >
      <NumberField
        label="Team size limit"
        description="With 1, everyone joins as an individual."
        {...form.getInputProps('teamSizeLimit')}
      />
    </Form>
  );
}

function OpenLink({ eventId, link }: { eventId: string; link: Link }) {
  const revoke = useAction(setJoinLink, { failure: FAILURE, success: 'Revoked the join link' });
  const askToRevoke = () =>
    confirm({
      title: 'Revoke the join link?',
      message: "The link, its code and the teams' codes stop working for good. Those who have joined stay.",
      confirmLabel: 'Revoke',
      danger: true,
      onConfirm: () => revoke.mutateAsync({ eventId, enabled: false }),
    });
  return (
    <>
      <Facts>
        <Fact label="Code">
          <Copyable>{link.code}</Copyable>
        </Fact>
        <Fact label="Link">
          <Copyable>{link.url}</Copyable>
        </Fact>
      </Facts>
      <Group gap="xs">
        <ActionButton icon={IconQrcode} onClick={() => showToRoom(link)}>
          Show to the room
        </ActionButton>
        <ActionButton icon={IconLinkOff} onClick={askToRevoke}>
          Revoke
        </ActionButton>
      </Group>
    </>
  );
}

export function JoinLinkPanel({ eventId }: { eventId: string }) {
  return (
    <Panel
      title="Join link"
      description="Whoever has it makes an account, and starts a team or plays alone. Joining a team takes that team's own code. No mail is sent."
    >
      <Loaded query={useQuery(joinLinkQuery(eventId))} failure="Failed to load the join link">
        {({ JoinCode: code, JoinUrl: url, TeamSizeLimit }) => (
          <Stack>
            {code && url && <OpenLink eventId={eventId} link={{ code, url }} />}
            <SizeForm eventId={eventId} limit={TeamSizeLimit} enabled={code !== undefined} />
          </Stack>
        )}
      </Loaded>
    </Panel>
  );
}
