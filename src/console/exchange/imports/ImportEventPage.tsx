import { Checkbox, Group, Loader, Stack, Text, TextInput } from '@mantine/core';
import { useNavigate } from '@tanstack/react-router';
import { useState } from 'react';
import { importEvent } from '../../../contract/exchange/imports/endpoints.ts';
import { EventsCrumb } from '../../exercises/events/EventsCrumb.tsx';
import { FileFaults } from '../../library/range-files/dry-run.tsx';
import { hasPasswords, TemporaryPasswords } from '../../people/users/TemporaryPasswords.tsx';
import { openDialog } from '../../ui/dialog.tsx';
import { Fact, Facts } from '../../ui/Facts.tsx';
import { PageHeader } from '../../ui/PageHeader.tsx';
import { Panel } from '../../ui/Panel.tsx';
import { toast } from '../../ui/toast.ts';
import { useFileImport } from './file-import.ts';
import { ChallengesChooser, ImportButtons, TaskRows, Warnings } from './parts.tsx';

const FORMATS = { ctfd: 'CTFd export', csv: 'Table of challenges', ctfcli: 'ctfcli files' };

export function ImportEventPage() {
  const navigate = useNavigate();
  const [name, setName] = useState<string>();
  const [Invite, setInvite] = useState(false);
  const flow = useFileImport(importEvent, async ({ EventId: eventId = '', Name, invites }) => {
    toast.success(`Imported ${Name}`);
    await navigate({ to: '/events/a/$eventId', params: { eventId } });
    if (hasPasswords(invites))
      openDialog({
        title: 'Invited players',
        wide: true,
        content: () => <TemporaryPasswords invites={invites} />,
      });
  });
  const { preview, file } = flow;

  return (
    <>
      <PageHeader parents={<EventsCrumb to="/events/a" />} title="Import an event" />
      <Stack maw="var(--form-width)">
        <Panel
          title="Source"
          description="A CTFd export brings its teams and history too. Nothing is made until you have seen the preview."
        >
          <Stack>
            <ChallengesChooser onChoose={(chosen) => flow.look(chosen, { Invite })} />
            {flow.isPending && !preview && (
              <Group gap="xs" component="output">
                <Loader size={14} />
                <Text c="dimmed">Reading the file</Text>
              </Group>
            )}
            <FileFaults error={flow.error} />
          </Stack>
        </Panel>
        {preview && file && (
          <Panel title="What it makes">
            <Stack>
              <Facts>
                <Fact label="Read as">{FORMATS[preview.Format]}</Fact>
                <Fact label="Tasks">{preview.Tasks.length}</Fact>
                <Fact label="Teams">{preview.TeamCount.toLocaleString()}</Fact>
                <Fact label="Players">{preview.PlayerCount.toLocaleString()}</Fact>
                <Fact label="Solves">{preview.SolveCount.toLocaleString()}</Fact>
              </Facts>
              <TaskRows tasks={preview.Tasks} />
              <Warnings warnings={preview.Warnings} />
              <TextInput
                label="Name"
                maxLength={100}
                value={name ?? preview.Name}
                onChange={(event) => setName(event.currentTarget.value)}
              />
              {preview.PlayerCount > 0 && (
                <Checkbox
                  label="Invite the players who have no account here"
                  description="Where mail is set up, each of them gets one."
                  checked={Invite}
                  onChange={({ currentTarget: { checked } }) => {
                    setInvite(checked);
                    flow.look(file, { Invite: checked });
                  }}
                />
              )}
              <ImportButtons
                label="Import event"
                loading={flow.isPending}
                onCancel={() => void navigate({ to: '/events/a' })}
                onConfirm={() => flow.confirm({ Name: name?.trim() || undefined })}
              />
            </Stack>
          </Panel>
        )}
      </Stack>
    </>
  );
}
