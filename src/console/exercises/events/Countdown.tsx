import { useClock } from '../../ui/clock.ts';

const twoDigits = (count: number) => String(Math.floor(count)).padStart(2, '0');

/** `02:05:09`, or `3d 02:05:09`. */
function formatCountdown(ms: number) {
  const seconds = Math.max(0, Math.ceil(ms / 1000));
  const days = Math.floor(seconds / 86_400);
  const clock = [(seconds / 3600) % 24, (seconds / 60) % 60, seconds % 60].map(twoDigits).join(':');
  return days > 0 ? `${days}d ${clock}` : clock;
}

interface Props {
  to: number;
  /** How far the server's clock is ahead of this computer's. */
  skew: number;
  /** It stands still at what it showed then. */
  pausedAt?: number;
}

export function Countdown({ to, skew, pausedAt }: Props) {
  const left = useClock((now) => formatCountdown(to - (pausedAt ?? now + skew)));
  return (
    <span role="timer" style={{ fontVariantNumeric: 'tabular-nums' }}>
      {left}
    </span>
  );
}
