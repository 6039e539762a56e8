import { type Tone, toneColor } from '../../ui/tone.ts';
import classes from './Meter.module.css';

interface Props {
  label: string;
  /** From 0 to 1, as is `reserved`, which is drawn at the far end. */
  used: number;
  reserved?: number;
  figure: string;
  /** Follows the figure. */
  unit: string;
  note: string;
}

const percent = (share: number) => `${Math.min(100, 100 * share)}%`;

function toneOf(fullness: number): Tone {
  if (fullness >= 0.95) return 'critical';
  return fullness >= 0.8 ? 'warning' : 'success';
}

export const Meter = ({ label, used, reserved = 0, figure, unit, note }: Props) => (
  <div className={classes.meter}>
    <dt>{label}</dt>
    <dd>
      <strong>{figure}</strong> {unit}
      <div className={classes.track} aria-hidden>
        <span style={{ width: percent(used), background: toneColor(toneOf(used / (1 - reserved))) }} />
        <span className={classes.reserved} style={{ width: percent(reserved) }} />
      </div>
      <small>{note}</small>
    </dd>
  </div>
);
