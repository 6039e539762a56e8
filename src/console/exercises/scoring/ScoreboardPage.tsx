import { useDocumentTitle, useFullscreenDocument, useViewportSize } from '@mantine/hooks';
import { IconMaximize, IconMinimize, IconWifiOff } from '@tabler/icons-react';
import { useParams } from '@tanstack/react-router';
import { statusAt } from '../../../contract/exercises/events/states.ts';
import { LEADERS, type Scoreboard } from '../../../contract/exercises/scoring/entities.ts';
import { counted } from '../../../contract/text.ts';
import { useClock } from '../../ui/clock.ts';
import { LoadingState } from '../../ui/LoadingState.tsx';
import { Logo } from '../../ui/Logo.tsx';
import { Countdown } from '../events/Countdown.tsx';
import { useFrozen } from './FreezeNotice.tsx';
import { useLiveBoard } from './live-board.ts';
import { ScoreChart } from './ScoreChart.tsx';
import { Standings } from './Standings.tsx';
import classes from './ScoreboardPage.module.css';

function Clock({ board, skew }: { board: Scoreboard; skew: number }) {
  const status = useClock((now) => statusAt(board, now + skew));
  const frozen = useFrozen(board, skew);
  const caption = {
    Upcoming: 'Starts in',
    Running: board.Paused ? 'Paused' : 'Time left',
    Ended: 'Event has ended.',
  }[status];
  return (
    <div className={classes.clock} data-status={board.Paused ? 'Paused' : status}>
      <small>{frozen && status === 'Running' ? `Scores frozen · ${caption}` : caption}</small>
      {status === 'Ended' && (frozen ? 'Scores frozen' : 'Final scores')}
      {status === 'Upcoming' && <Countdown to={board.StartTime} skew={skew} />}
      {status === 'Running' && <Countdown to={board.EndTime} skew={skew} pausedAt={board.PauseTime} />}
    </div>
  );
}

function FullscreenButton() {
  const { fullscreen, toggle } = useFullscreenDocument();
  if (!document.fullscreenEnabled) return null;
  return (
    <button type="button" onClick={toggle}>
      {fullscreen ? <IconMinimize /> : <IconMaximize />}
      {fullscreen ? 'Exit full screen' : 'Full screen'}
    </button>
  );
}

export function ScoreboardPage() {
  const { eventId } = useParams({ from: '/scoreboard/$eventId' });
  const { board, gains, skew, live, gone } = useLiveBoard(eventId);
  const { width } = useViewportSize();
  useDocumentTitle(`${board?.EventName ?? 'Scoreboard'} · Tiltyard`);

  return (
    <main className={classes.page}>
      {gone && (
        <div className={classes.absent}>
          <h1>No scoreboard here</h1>
          <p>The link is wrong, or this event keeps its scores private.</p>
        </div>
      )}
      {!board && !gone && (
        <div className={classes.absent}>
          <LoadingState />
        </div>
      )}
      {board && (
        <>
          <header className={classes.header}>
            <h1>
              <small>Scoreboard · {counted(board.Scores.length, 'team')}</small>
              {board.EventName}
            </h1>
            <Clock board={board} skew={skew} />
          </header>
          <div className={classes.chart}>
            <ScoreChart
              scores={board.Scores.slice(0, LEADERS)}
              schedule={board}
              skew={skew}
              em={Math.max(11, width / 105)}
            />
          </div>
          {/* oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- it scrolls, so the keyboard must reach it */}
          <section aria-label="Teams" tabIndex={0} className={classes.standings}>
            <Standings scores={board.Scores} gains={gains} />
          </section>
        </>
      )}
      <footer className={classes.footer}>
        <Logo />
        <output>
          {!live && !gone && (
            <>
              <IconWifiOff /> Reconnecting to the server…
            </>
          )}
        </output>
        <FullscreenButton />
      </footer>
    </main>
  );
}
