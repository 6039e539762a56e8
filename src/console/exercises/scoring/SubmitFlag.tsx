import { Button, Group } from '@mantine/core';
import { IconFlag } from '@tabler/icons-react';
import { whyNotScore } from '../../../contract/exercises/events/states.ts';
import { submitFlag } from '../../../contract/exercises/scoring/endpoints.ts';
import { useApiForm } from '../../api/form.ts';
import { useClock } from '../../ui/clock.ts';
import { MonoInput } from '../../ui/MonoInput.tsx';
import { Notice } from '../../ui/Notice.tsx';
import { toast } from '../../ui/toast.ts';
import { useClockSkew } from '../events/event-clock.ts';
import { useEvent } from '../events/queries.ts';

function FlagForm({ eventId }: { eventId: string }) {
  const form = useApiForm(submitFlag, {
    initialValues: { flag: '' },
    toInput: ({ flag }) => ({ eventId, flag }),
    failure: 'Failed to submit flag',
    onSuccess({ FlagStatus, Msg }) {
      (FlagStatus === 'new' ? toast.success : toast.info)(Msg);
      // A wrong one stays, since it may be only a letter off.
      if (FlagStatus !== 'incorrect' && FlagStatus !== 'locked') form.setValues({ flag: '' });
    },
  });
  return (
    <form
      aria-label="Submit Flag"
      noValidate
      onSubmit={(event) => {
        event.preventDefault();
        form.submit();
      }}
    >
      <Group gap="xs" align="flex-start" wrap="nowrap">
        <MonoInput
          aria-label="Flag"
          placeholder="Paste any flag you find"
          leftSection={<IconFlag size={15} />}
          flex={1}
          {...form.getInputProps('flag')}
        />
        <Button type="submit" loading={form.pending}>
          Submit Flag
        </Button>
      </Group>
    </form>
  );
}

/** The one box for every flag, or the status line that says why there is none. */
export function SubmitFlag() {
  const event = useEvent();
  const skew = useClockSkew();
  const refusal = useClock((now) => whyNotScore(event, event.TeamId, now + skew) ?? '');
  return refusal ? <Notice tone="neutral">{refusal}</Notice> : <FlagForm eventId={event.EventId} />;
}
