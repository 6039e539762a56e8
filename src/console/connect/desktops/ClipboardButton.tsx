import { Group, Popover, Stack, Textarea } from '@mantine/core';
import { IconClipboard } from '@tabler/icons-react';
import { useState } from 'react';
import { ActionButton } from '../../ui/ActionButton.tsx';
import { copyText } from '../../ui/clipboard.ts';
import { toast } from '../../ui/toast.ts';
import type { ClipboardLimits } from '../terminals/screen.ts';
import type { Viewer } from './viewer.ts';

interface Props {
  viewer: Viewer | undefined;
  limits: ClipboardLimits;
  text: string;
  onChange: (text: string) => void;
}

/** Text crosses only by hand. A range's systems are no place for whatever the user last copied elsewhere. */
export function ClipboardButton({ viewer, limits, text, onChange }: Props) {
  const [opened, setOpened] = useState(false);
  const closed = limits.DisableCopy && limits.DisablePaste;
  const offline = viewer ? undefined : 'The desktop is not connected';

  function send() {
    viewer?.setClipboard(text);
    setOpened(false);
    viewer?.focus();
  }
  const copy = () =>
    void copyText(text).then(
      () => setOpened(false),
      () => toast.error('The browser did not allow copying'),
    );

  return (
    <Popover
      opened={opened}
      onChange={setOpened}
      position="bottom-end"
      width={380}
      shadow="md"
      trapFocus
      withRoles={false}
    >
      <Popover.Target>
        <span>
          <ActionButton
            size="xs"
            icon={IconClipboard}
            disabledReason={closed ? 'Copy and paste are turned off for this system' : undefined}
            onClick={() => setOpened(!opened)}
          >
            Clipboard
          </ActionButton>
        </span>
      </Popover.Target>
      <Popover.Dropdown component="section" aria-label="Clipboard">
        <Stack gap="sm">
          <Textarea
            label="Text"
            description={
              limits.DisableCopy
                ? 'Copying is turned off for this system.'
                : 'What you copy in the desktop appears here.'
            }
            rows={6}
            spellCheck={false}
            readOnly={limits.DisablePaste}
            value={text}
            onChange={(event) => onChange(event.currentTarget.value)}
          />
          <Group justify="end" gap={6}>
            <ActionButton
              size="xs"
              disabledReason={text ? undefined : 'There is nothing to copy'}
              onClick={copy}
            >
              Copy
            </ActionButton>
            <ActionButton
              size="xs"
              variant="filled"
              disabledReason={limits.DisablePaste ? 'Pasting is turned off for this system' : offline}
              onClick={send}
            >
              Send to desktop
            </ActionButton>
          </Group>
        </Stack>
      </Popover.Dropdown>
    </Popover>
  );
}
