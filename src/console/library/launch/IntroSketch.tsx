import { type Icon, IconDatabase, IconTerminal2, IconWorld } from '@tabler/icons-react';
import classes from './IntroSketch.module.css';

const Machine = ({ x, name, icon: Glyph }: { x: number; name: string; icon: Icon }) => (
  <g transform={`translate(${x} 36)`}>
    <rect className={classes.machine} width={72} height={56} rx={6} />
    <Glyph x={27} y={10} size={18} />
    <text x={36} y={44} textAnchor="middle">
      {name}
    </text>
  </g>
);

/** The shape of the introductory range. The text beside it says the same. */
export const IntroSketch = () => (
  <svg aria-hidden viewBox="0 0 400 132" className={classes.sketch}>
    <g className={classes.subnet}>
      <rect x={1} y={1} width={240} height={130} rx={8} />
      <text x={16} y={22}>
        perimeter
      </text>
      <rect x={279} y={1} width={120} height={130} rx={8} />
      <text x={294} y={22}>
        inner
      </text>
    </g>
    <path className={classes.open} d="M88 64h63m-5-4 5 4-5 4M225 64h76m-5-4 5 4-5 4" />
    <path className={classes.closed} d="M52 92v14q0 6 6 6h192" />
    <path className={classes.stop} d="m256 108 8 8m0-8-8 8" />
    <Machine x={16} name="attacker" icon={IconTerminal2} />
    <Machine x={153} name="web" icon={IconWorld} />
    <Machine x={303} name="files" icon={IconDatabase} />
  </svg>
);
