import { IconArrowsCross, IconCheck, IconShield, IconWorld, IconWorldOff, IconX } from '@tabler/icons-react';
import type { Range, Subnet } from '../../../contract/ranges/lifecycle/entities.ts';
import type { Verdict } from '../../../contract/ranges/network/traffic.ts';
import { counted } from '../../../contract/text.ts';
import type { Box } from './layout.ts';
import { pathOf, type Wire } from './wires.ts';
import classes from './Diagram.module.css';

export const Internet = ({ on }: { on: boolean }) => (
  <div className={classes.internet} data-off={!on || undefined}>
    {on ? <IconWorld size={17} /> : <IconWorldOff size={17} />}
    {on ? 'Internet' : 'Internet off'}
  </div>
);

export const Router = () => (
  <div className={classes.router} title="Router">
    <IconArrowsCross size={19} />
  </div>
);

export const RangeFrame = ({ range }: { range: Range }) => (
  <div className={classes.range}>
    <strong>{range.Name}</strong>
    <code>{range.VpcCidr}</code>
  </div>
);

export const SubnetFrame = ({ subnet, empty }: { subnet: Subnet; empty: boolean }) => (
  <div className={classes.subnet}>
    {empty && <span className={classes.vacant}>No systems</span>}
    <div className={classes.caption}>
      <strong title={subnet.Name}>{subnet.Name}</strong>
      <code>{subnet.CidrBlock}</code>
    </div>
  </div>
);

export function Mark({ passes, title }: { passes: boolean; title: string }) {
  const Glyph = passes ? IconCheck : IconX;
  return (
    <span className={classes.mark} data-passes={passes} title={title}>
      <Glyph size={13} />
    </span>
  );
}

/** Stands for a subnet's rules, and shows their answer to traffic that enters or leaves it. */
export function Gate({ subnet, verdict }: { subnet: Subnet; verdict: Verdict | undefined }) {
  const [check, ...more] = verdict?.checks.filter((each) => each.subnet.Id === subnet.Id) ?? [];
  if (check && more.length === 0)
    return <Mark passes={check.rule !== undefined} title={`${check.direction} rules`} />;
  const rules = `${counted(subnet.Inbound.length, 'inbound rule')}, ${counted(subnet.Outbound.length, 'outbound rule')}`;
  return (
    <span className={classes.gate} title={rules}>
      <IconShield size={12} />
    </span>
  );
}

interface WiresProps {
  bounds: Box;
  kind: 'plain' | 'cut' | 'passes' | 'blocked' | 'unreached' | 'packets';
  wires: Wire[];
}

/** The style is on the `svg` itself, because an exported picture keeps no styles of the elements inside one. */
export const Wires = ({ bounds: { x, y, width, height }, kind, wires }: WiresProps) => (
  <svg aria-hidden viewBox={`${x} ${y} ${width} ${height}`} className={classes.wires} data-kind={kind}>
    <path d={wires.map(pathOf).join('')} />
  </svg>
);
