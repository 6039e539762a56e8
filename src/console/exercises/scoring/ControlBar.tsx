import { Checkbox, Group, Text, TextInput } from '@mantine/core';
import { IconEye, IconPlayerPause, IconPlayerPlay, IconSnowflake } from '@tabler/icons-react';
import { whyNotPause } from '../../../contract/exercises/events/states.ts';
import {
  freezeScores,
  pauseEvent,
  resumeEvent,
  revealScores,
} from '../../../contract/exercises/scoring/control.ts';
import { useAction } from '../../api/action.ts';
import { useApiForm } from '../../api/form.ts';
import { ActionButton } from '../../ui/ActionButton.tsx';
import { useClock } from '../../ui/clock.ts';
import { confirm } from '../../ui/confirm.tsx';
import { openDialog } from '../../ui/dialog.tsx';
import { Form } from '../../ui/Form.tsx';
import { formatTime } from '../../ui/format.ts';
import { StatusBadge } from '../../ui/StatusBadge.tsx';
import { useClockSkew } from '../events/event-clock.ts';
import { toInstant } from '../events/local-time.ts';
import { useEvent } from '../events/queries.ts';
import { useFrozen } from './FreezeNotice.tsx';

interface DialogProps {
  eventId: string;
  close: () => void;
}

function FreezeForm({ eventId, close }: DialogProps) {
  const form = useApiForm(freezeScores, {
    initialValues: { at: '' },
    toInput: ({ at }) => ({ eventId, at: at ? toInstant(at) : undefined }),
    failure: 'Failed to freeze the scores',
    onSuccess: close,
  });
  return (
    <Form form={form} submitLabel="Freeze" onCancel={close}>
      <Text>
        Teams play on and see their own ticks. Until you reveal them, only managers see scores change.
      </Text>
      <TextInput
        type="datetime-local"
        label="From"
        description="In your time zone. Leave it empty to freeze now."
        {...form.getInputProps('at')}
      />
    </Form>
  );
}

function ResumeForm({ eventId, endsAt, close }: DialogProps & { endsAt: number }) {
  const endHasPassed = useClock((now) => now >= endsAt);
  const form = useApiForm(resumeEvent, {
    initialValues: { extend: true },
    toInput: ({ extend }) => ({ eventId, extend }),
    failure: 'Failed to resume the event',
    onSuccess: close,
  });
  return (
    <Form form={form} submitLabel="Resume" onCancel={close}>
      <Checkbox
        label="Move the end by the time lost"
        {...form.getInputProps('extend', { type: 'checkbox' })}
        {...(endHasPassed && {
          checked: true,
          disabled: true,
          description: 'The end has passed during the pause, so teams get back the time that was left.',
        })}
      />
    </Form>
  );
}

function FreezeButton({ frozen }: { frozen: boolean }) {
  const { EventId: eventId, FreezeTime } = useEvent();
  const reveal = useAction(revealScores, { failure: 'Failed to reveal the scores' });
  const askWhen = () =>
    openDialog({
      title: 'Freeze the scores',
      content: (close) => <FreezeForm eventId={eventId} close={close} />,
    });
  const askFirst = () =>
    confirm({
      title: 'Reveal the scores?',
      message: 'Every team and every open scoreboard gets the true standings at once.',
      confirmLabel: 'Reveal',
      onConfirm: () => reveal.mutateAsync({ eventId }),
    });
  if (FreezeTime === undefined)
    return (
      <ActionButton icon={IconSnowflake} onClick={askWhen}>
        Freeze scores
      </ActionButton>
    );
  return (
    <ActionButton icon={IconEye} onClick={frozen ? askFirst : () => reveal.mutate({ eventId })}>
      {frozen ? 'Reveal scores' : 'Call off the freeze'}
    </ActionButton>
  );
}

function PauseButton() {
  const event = useEvent();
  const eventId = event.EventId;
  const skew = useClockSkew();
  const refusal = useClock((now) => whyNotPause(event, now + skew) ?? '');
  const pause = useAction(pauseEvent, { failure: 'Failed to pause the event' });
  const askFirst = () =>
    confirm({
      title: 'Pause the event?',
      message:
        'Nothing scores and no hint is given until you resume it. The ranges keep running, and the event does not end.',
      confirmLabel: 'Pause',
      onConfirm: () => pause.mutateAsync({ eventId }),
    });
  const askHow = () =>
    openDialog({
      title: 'Resume the event',
      content: (close) => <ResumeForm eventId={eventId} endsAt={event.EndTime - skew} close={close} />,
    });
  return event.Paused ? (
    <ActionButton icon={IconPlayerPlay} onClick={askHow}>
      Resume event
    </ActionButton>
  ) : (
    <ActionButton icon={IconPlayerPause} disabledReason={refusal} onClick={askFirst}>
      Pause event
    </ActionButton>
  );
}

export function ControlBar() {
  const event = useEvent();
  const frozen = useFrozen(event, useClockSkew());
  const { FreezeTime } = event;
  return (
    <Group gap="xs">
      <Group gap="xs" mr="auto">
        {frozen && <StatusBadge tone="info">Frozen</StatusBadge>}
        {FreezeTime !== undefined && (
          <Text c="dimmed">
            {frozen ? 'This page is live. Others see the scores of' : 'The scores freeze at'}{' '}
            {formatTime(FreezeTime)}.
          </Text>
        )}
      </Group>
      <FreezeButton frozen={frozen} />
      <PauseButton />
    </Group>
  );
}
