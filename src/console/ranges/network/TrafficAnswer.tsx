import { IconCheck, IconX } from '@tabler/icons-react';
import { ALL_PROTOCOLS, type FirewallRule, hasPorts } from '../../../contract/ranges/network/rules.ts';
import type { Check, Traffic } from '../../../contract/ranges/network/traffic.ts';
import { counted } from '../../../contract/text.ts';
import { StatusBadge } from '../../ui/StatusBadge.tsx';
import { toneColor } from '../../ui/tone.ts';
import type { TrafficCheck } from './traffic-check.ts';
import classes from './NetworkPage.module.css';

const trafficInWords = ({ protocol, port }: Traffic) =>
  protocol === 'icmp' ? 'ICMP' : `${protocol.toUpperCase()} ${port}`;

function whatRuleAllows(rule: FirewallRule) {
  if (rule.protocol === ALL_PROTOCOLS) return 'all traffic';
  const ports = rule.fromPort === rule.toPort ? rule.fromPort : `${rule.fromPort}-${rule.toPort}`;
  return rule.protocol.toUpperCase() + (hasPorts(rule) ? ` ${ports}` : '');
}

function Step({ check: { direction, subnet, peer, rule }, traffic }: { check: Check; traffic: Traffic }) {
  const Glyph = rule ? IconCheck : IconX;
  const way = direction === 'Outbound' ? 'to' : 'from';
  return (
    <div className={classes.step}>
      <Glyph size={15} color={toneColor(rule ? 'success' : 'critical')} />
      <div>
        <strong>
          {subnet.Name} · {direction}
        </strong>
        <p>
          {rule
            ? `Rule ${subnet[direction].indexOf(rule) + 1}${rule.description && `, “${rule.description}”,`} allows ${whatRuleAllows(rule)} ${way} ${rule.ipRange}`
            : `No rule allows ${trafficInWords(traffic)} ${way} ${peer}`}
        </p>
      </div>
    </div>
  );
}

function Answer({ check: { systems, source, target, targets, traffic } }: { check: TrafficCheck }) {
  if (systems.length < 2)
    return <p>Once the range has two systems, you can check the traffic between them here.</p>;
  if (!source) return <p>Pick two systems and a port to see whether traffic passes, and by which rule.</p>;
  if (!target?.verdict) {
    const others = targets.filter(({ system }) => system !== source);
    const reached = new Set(others.filter(({ verdict }) => verdict?.passes).map(({ system }) => system));
    return (
      <p>
        On {trafficInWords(traffic)}, the rules let {source.Name} reach {reached.size} of{' '}
        {counted(systems.length - 1, 'other system')}. Pick one to see why.
      </p>
    );
  }

  const { passes, checks, source: sender } = target.verdict;
  const off = [source, target.system].find(({ EC2State }) => EC2State !== 'running');
  return (
    <>
      <div className={classes.verdict}>
        <StatusBadge tone={passes ? 'success' : 'critical'}>{passes ? 'Passes' : 'Blocked'}</StatusBadge>
        <div>
          <code>
            {sender.IpAddress} → {target.address}
          </code>
          <p>
            {trafficInWords(traffic)}
            {passes && off && `, once ${off.Name} is running`}
          </p>
        </div>
      </div>
      {checks.length === 0 && <p>It stays inside {source.Name}, so no rule applies.</p>}
      {checks.map((check) => (
        <Step key={check.direction} check={check} traffic={traffic} />
      ))}
    </>
  );
}

export const TrafficAnswer = ({ check }: { check: TrafficCheck }) => (
  <section aria-label="Verdict" aria-live="polite" className={classes.answer}>
    <Answer check={check} />
  </section>
);
