import { Group, Stack } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { NO_TEAM } from '../../../contract/exercises/events/states.ts';
import { whyNoReport } from '../../../contract/exercises/scoring/report.ts';
import { Loaded } from '../../api/Loaded.tsx';
import { useClock } from '../../ui/clock.ts';
import { Notice } from '../../ui/Notice.tsx';
import { useClockSkew } from '../events/event-clock.ts';
import { useEvent } from '../events/queries.ts';
import { PrintButton } from './PrintButton.tsx';
import { reportQuery } from './queries.ts';
import { ReportView } from './ReportView.tsx';

export function TeamReportPage() {
  const event = useEvent();
  const skew = useClockSkew();
  const refusal = useClock((now) =>
    event.TeamId === NO_TEAM ? 'Not on a team.' : (whyNoReport(event, now + skew) ?? ''),
  );
  const query = useQuery({ ...reportQuery(event.EventId, event.TeamId), enabled: !refusal });
  if (refusal) return <Notice tone="neutral">{refusal}</Notice>;
  return (
    <Stack>
      <Group justify="flex-end">
        <PrintButton />
      </Group>
      <Loaded query={query} failure="Failed to load the report">
        {(report) => <ReportView report={report} team={report.Teams[0]} />}
      </Loaded>
    </Stack>
  );
}
