import { IconCrownFilled } from '@tabler/icons-react';
import { type CSSProperties, memo } from 'react';
import type { Score } from '../../../contract/exercises/scoring/entities.ts';
import classes from './Standings.module.css';

interface RowProps {
  score: Score;
  rank: number;
  /** Of the leader's points, from 0 to 1. */
  share: number;
  gain: number;
}

const Row = memo(function Row({ score: { Name, Points, TeamColor }, rank, share, gain }: RowProps) {
  const leads = rank === 1 && Points > 0;
  return (
    <li
      className={classes.row}
      data-leads={leads || undefined}
      style={{ '--place': rank - 1, '--team': TeamColor, '--share': share } as CSSProperties}
    >
      {/* A new key starts the animation again. */}
      {gain > 0 && (
        <span key={Points} className={classes.flash} data-gain={`+${gain.toLocaleString()}`} aria-hidden />
      )}
      <span className={classes.rank}>{rank}</span>
      <span className={classes.name}>
        <bdi>{Name}</bdi>
        {leads && <IconCrownFilled aria-hidden />}
      </span>
      <span className={classes.points}>{Points.toLocaleString()}</span>
    </li>
  );
});

/** The projector's leaderboard. Each row is placed by its rank, so that a team is seen to climb. */
export function Standings({ scores, gains }: { scores: Score[]; gains: Record<string, number> }) {
  const most = Math.max(1, scores[0]?.Points ?? 0);
  return (
    <ol
      aria-label="Leaderboard"
      className={classes.standings}
      style={{ '--teams': scores.length } as CSSProperties}
    >
      {scores.map((score, index) => (
        <Row
          key={score.TeamId}
          score={score}
          rank={index + 1}
          share={Math.max(0, score.Points) / most}
          gain={gains[score.TeamId] ?? 0}
        />
      ))}
    </ol>
  );
}
