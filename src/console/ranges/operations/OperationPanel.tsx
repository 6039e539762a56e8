import { Text } from '@mantine/core';
import { IconChevronRight } from '@tabler/icons-react';
import type { Operation, Progress, Stage } from '../../../contract/ranges/operations/entities.ts';
import type { System } from '../../../contract/ranges/systems/entities.ts';
import { useClock } from '../../ui/clock.ts';
import { formatDuration } from '../../ui/format.ts';
import { Panel } from '../../ui/Panel.tsx';
import { StatusBadge } from '../../ui/StatusBadge.tsx';
import { Time } from '../../ui/Time.tsx';
import { type Tone, toneColor } from '../../ui/tone.ts';
import classes from './OperationPanel.module.css';

const tones: Record<Progress, Tone> = {
  running: 'info',
  succeeded: 'success',
  failed: 'critical',
  cancelled: 'neutral',
};

interface Span {
  start: number;
  end: number;
}

function StageRow({ stage, subject, whole }: { stage: Stage; subject: string; whole: Span }) {
  const { Name, Status, StartTime, EndTime = whole.end, Log } = stage;
  const share = (ms: number) => `${(100 * ms) / Math.max(1, whole.end - whole.start)}%`;
  const bar = {
    left: share(StartTime - whole.start),
    width: share(EndTime - StartTime),
    color: toneColor(tones[Status]),
  };

  return (
    <li>
      <details open={Status === 'failed'}>
        <summary className={classes.stage}>
          <IconChevronRight size={13} />
          <Text span c="dimmed" truncate>
            {subject}
          </Text>
          <Text span truncate>
            {Name}
            {Status !== 'succeeded' && (
              <Text span c={bar.color}>
                {' '}
                · {Status}
              </Text>
            )}
          </Text>
          <span className={classes.track}>
            <span style={bar} />
          </span>
          <span className={classes.duration}>{formatDuration(EndTime - StartTime)}</span>
        </summary>
        <pre className={classes.log}>{Log || 'Nothing was logged.'}</pre>
      </details>
    </li>
  );
}

/** Long work as a timeline: a bar for each stage, which opens on its log. */
export function OperationPanel({ operation, systems }: { operation: Operation; systems: System[] }) {
  const { Title, Status, Failure, Waiting, StartTime, EndTime, Stages } = operation;
  // The browser's clock may be behind the server's, so the timeline reaches at least as far as its stages.
  const latest = Math.max(StartTime, ...Stages.map((stage) => stage.EndTime ?? stage.StartTime));
  const end = useClock((now) => Math.max(latest, EndTime ?? now));
  const subjectOf = ({ InstanceId }: Stage) =>
    InstanceId
      ? (systems.find((system) => system.InstanceId === InstanceId)?.Name ?? 'Deleted system')
      : 'Range';

  const outcome = (
    <>
      <Text size="xs" c="dimmed">
        <Time at={StartTime} />
      </Text>
      <StatusBadge tone={tones[Status]} busy={Status === 'running'}>
        {Status === 'running' ? 'In progress' : Status}
      </StatusBadge>
      <span className={classes.duration}>{formatDuration(end - StartTime)}</span>
    </>
  );
  return (
    <Panel title={Title} description={Failure} actions={outcome} flush>
      <ol className={classes.stages}>
        {Stages.map((stage, index) => (
          <StageRow key={index} stage={stage} subject={subjectOf(stage)} whole={{ start: StartTime, end }} />
        ))}
        {(Waiting ?? (Stages.length === 0 && !Failure)) && (
          <Text component="li" c="dimmed" px="md" py={4}>
            {Status === 'running' ? (Waiting ?? 'Waiting to begin.') : 'There was nothing to do.'}
          </Text>
        )}
      </ol>
    </Panel>
  );
}
