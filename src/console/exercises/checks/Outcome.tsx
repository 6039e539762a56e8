import { VisuallyHidden } from '@mantine/core';
import type { CheckResult } from '../../../contract/exercises/checks/results.ts';
import { formatMoment } from '../../ui/format.ts';
import { StatusBadge } from '../../ui/StatusBadge.tsx';
import classes from './Outcome.module.css';

const OUTCOMES = {
  passed: { word: 'Passed', tone: 'success' },
  failed: { word: 'Failed', tone: 'critical' },
  void: { word: 'Not counted', tone: 'neutral' },
} as const;

export function OutcomeBadge({ result }: { result: CheckResult | undefined }) {
  if (!result) return <StatusBadge tone="neutral">Not checked yet</StatusBadge>;
  const { word, tone } = OUTCOMES[result.Outcome];
  return (
    <StatusBadge tone={tone} since={result.Time}>
      {word}
    </StatusBadge>
  );
}

/** A bar for each recent round, the newest on the right. */
export function RoundStrip({ rounds }: { rounds: CheckResult[] }) {
  if (rounds.length === 0) return null;
  const counts = Object.entries(OUTCOMES).map(
    ([outcome, { word }]) =>
      `${rounds.filter(({ Outcome }) => Outcome === outcome).length} ${word.toLowerCase()}`,
  );
  return (
    <span className={classes.strip}>
      <VisuallyHidden>Recent rounds: {counts.join(', ')}</VisuallyHidden>
      {rounds.map(({ Time, Outcome, Reason }) => (
        <span
          key={Time}
          className={classes.round}
          data-outcome={Outcome}
          title={`${formatMoment(Time)}: ${OUTCOMES[Outcome].word}. ${Reason}`}
        />
      ))}
    </span>
  );
}
