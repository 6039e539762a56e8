import { useElementSize } from '@mantine/hooks';
import { scaleLinear, scaleTime } from 'd3-scale';
import { useId } from 'react';
import type { Schedule } from '../../../contract/exercises/events/states.ts';
import type { Score } from '../../../contract/exercises/scoring/entities.ts';
import { counted } from '../../../contract/text.ts';
import { DAY_MS } from '../../../contract/units.ts';
import { useClock } from '../../ui/clock.ts';
import { formatTime } from '../../ui/format.ts';
import { spreadOut, timeSpan } from './chart-layout.ts';
import classes from './ScoreChart.module.css';

interface Props {
  /** In rank order. */
  scores: Score[];
  schedule: Schedule;
  /** How far the server's clock is ahead of this computer's. */
  skew: number;
  /** The size of its text in pixels, which all its other sizes follow. */
  em?: number;
}

const LABEL_LETTERS = 16;

function tickFormat(stepMs: number, spanMs: number) {
  if (stepMs >= DAY_MS) return new Intl.DateTimeFormat(undefined, { month: 'short', day: 'numeric' });
  return new Intl.DateTimeFormat(undefined, {
    weekday: spanMs > DAY_MS ? 'short' : undefined,
    hour: '2-digit',
    minute: '2-digit',
    second: stepMs < 60_000 ? '2-digit' : undefined,
  });
}

function shortened(name: string) {
  const letters = Array.from(new Intl.Segmenter().segment(name), ({ segment }) => segment);
  return letters.length > LABEL_LETTERS ? `${letters.slice(0, LABEL_LETTERS - 1).join('')}…` : name;
}

function Plot({ scores, schedule, skew, em = 12, width, height }: Props & { width: number; height: number }) {
  const glow = useId();
  const to = useClock((now) => timeSpan(scores, schedule, now + skew)[1]);
  const [from] = timeSpan(scores, schedule, to);
  // After a penalty, a team's highest total is not its last.
  const totals = scores.flatMap(({ Datapoints }) => Datapoints.map((point) => point.y));
  const [least, most] = [Math.min(0, ...totals), Math.max(...totals)];

  const labelled = width > 40 * em;
  const longestLabel = Math.max(...scores.map(({ Name }) => Math.min(Name.length, LABEL_LETTERS)));
  const left = (most.toLocaleString().length * 0.62 + 1.4) * em;
  const right = width - (labelled ? longestLabel * 0.62 + 2.2 : 1) * em;
  const bottom = height - 2.2 * em;
  const x = scaleTime([from, to], [left, right]);
  const y = scaleLinear([least, most], [bottom, em]).nice(5);

  const times = x.ticks(Math.max(2, (right - left) / (9 * em)));
  const format = tickFormat(Number(times[1] ?? to) - Number(times[0] ?? from), to - from);
  const labelYs = spreadOut(
    scores.map(({ Points }) => y(Points)),
    1.35 * em,
    bottom,
  );
  const lineOf = ({ Datapoints }: Score) =>
    `M${left} ${y(0)}${Datapoints.map((point) => `H${x(point.x)}V${y(point.y)}`).join('')}H${right}`;
  const [leader] = scores;

  return (
    <svg width={width} height={height} fontSize={em} aria-hidden>
      <g className={classes.axis}>
        {y
          .ticks(5)
          .filter(Number.isInteger)
          .map((points) => (
            <g key={points} transform={`translate(0 ${y(points)})`}>
              <line x1={left} x2={right} />
              <text x={left - 0.7 * em} dy="0.35em" textAnchor="end">
                {points.toLocaleString()}
              </text>
            </g>
          ))}
        {times.map((time) => (
          <text
            key={time.getTime()}
            x={x(time)}
            y={height - 0.5 * em}
            textAnchor={x(time) > width - 3 * em ? 'end' : 'middle'}
          >
            {format.format(time)}
          </text>
        ))}
      </g>
      {leader && (
        <>
          <linearGradient id={glow} x2="0" y2="1">
            <stop stopColor={leader.TeamColor} stopOpacity={0.2} />
            <stop offset="1" stopColor={leader.TeamColor} stopOpacity={0} />
          </linearGradient>
          <path d={`${lineOf(leader)}V${bottom}Z`} fill={`url(#${glow})`} />
        </>
      )}
      {/* The leader is drawn last, and so on top. */}
      {scores
        .map((score, index) => (
          <g key={score.TeamId} className={classes.team} style={{ color: score.TeamColor }}>
            <path d={lineOf(score)} />
            {score.Datapoints.map((point) => (
              <circle key={point.x} cx={x(point.x)} cy={y(point.y)} r={0.22 * em}>
                <title>{`${score.Name}: ${counted(point.y, 'point')} at ${formatTime(point.x)}`}</title>
              </circle>
            ))}
            {labelled && (
              <>
                <line x1={right} y1={y(score.Points)} x2={right + em} y2={labelYs[index]} />
                <text x={right + 1.35 * em} y={labelYs[index]} dy="0.35em">
                  <tspan className={classes.name}>{shortened(score.Name)}</tspan>
                </text>
              </>
            )}
          </g>
        ))
        .toReversed()}
    </svg>
  );
}

/** Points over time. It fills its parent, and the leaderboard beside it says the same in words. */
export function ScoreChart(props: Props) {
  const { ref, width, height } = useElementSize();
  const scores = props.scores.filter(({ Points }) => Points > 0);
  return (
    <figure ref={ref} className={classes.chart} aria-label="Points over time">
      {scores.length === 0 && <p>The chart begins with the first points.</p>}
      {scores.length > 0 && width > 0 && <Plot {...props} scores={scores} width={width} height={height} />}
    </figure>
  );
}
