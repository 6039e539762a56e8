import { Box } from '@mantine/core';
import type { ReactNode } from 'react';
import type { Score } from '../../../contract/exercises/scoring/entities.ts';
import { Panel } from '../../ui/Panel.tsx';
import { useClockSkew } from '../events/event-clock.ts';
import { useEvent } from '../events/queries.ts';
import { ScoreChart } from './ScoreChart.tsx';

export function ChartPanel({ scores, actions }: { scores: Score[]; actions?: ReactNode }) {
  const event = useEvent();
  const skew = useClockSkew();
  return (
    <Panel title="Points over time" actions={actions}>
      <Box h={scores.some(({ Points }) => Points > 0) ? 260 : 80}>
        <ScoreChart scores={scores} schedule={event} skew={skew} />
      </Box>
    </Panel>
  );
}
