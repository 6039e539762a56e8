import { Box } from '@mantine/core';
import { Panel } from '../../ui/Panel.tsx';
import { useEvent } from '../events/queries.ts';
import { Takeaways } from './labels.tsx';

/** Goes with an event's debrief. */
export function EventTakeaways() {
  const { KeyTakeaways } = useEvent();
  if (!KeyTakeaways) return null;
  return (
    <Box mt="md">
      <Panel title="Key takeaways">
        <Takeaways text={KeyTakeaways} />
      </Panel>
    </Box>
  );
}
