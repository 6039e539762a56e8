import {
  IconBrandWindows,
  IconDeviceDesktop,
  IconServer2,
  IconSettings,
  IconSword,
} from '@tabler/icons-react';
import { Link } from '@tanstack/react-router';
import type { System } from '../../../contract/ranges/systems/entities.ts';
import { isTransitional } from '../../../contract/ranges/systems/states.ts';
import { toneColor } from '../../ui/tone.ts';
import { toneOf } from '../lifecycle/system-tone.ts';
import { Mark } from './parts.tsx';
import type { TrafficCheck } from './traffic-check.ts';
import classes from './SystemCard.module.css';

function Glyph({ system: { AdminBox, Attacker, OS, ConsoleProtocol } }: { system: System }) {
  if (AdminBox) return <IconSettings size={18} />;
  if (Attacker) return <IconSword size={18} />;
  if (/windows/i.test(OS)) return <IconBrandWindows size={18} />;
  return ConsoleProtocol === 'RDP' || ConsoleProtocol === 'VNC' ? (
    <IconDeviceDesktop size={18} />
  ) : (
    <IconServer2 size={18} />
  );
}

/** The card's part in the traffic check. With a source alone, every other card is a destination. */
function roleOf({ source, target, targets }: TrafficCheck, system: System, address: string) {
  if (!source) return undefined;
  if (target ? target.verdict?.source.IpAddress === address : system === source) return 'source';
  const verdict = (target ? [target] : targets).find((each) => each.address === address)?.verdict;
  if (!verdict) return 'bystander';
  return verdict.passes ? 'reached' : 'unreached';
}

interface Props {
  vpcId: string;
  system: System;
  /** A system with two interfaces has a card in each subnet. */
  address: string;
  check: TrafficCheck;
  compact: boolean;
}

export function SystemCard({ vpcId, system, address, check, compact }: Props) {
  const { InstanceId: instanceId, Name, State, NetworkInterfaces } = system;
  const role = roleOf(check, system, address);
  const position = NetworkInterfaces.findIndex(({ IpAddress }) => IpAddress === address) + 1;

  return (
    <Link
      to="/labs/$vpcId/systems/$instanceId"
      params={{ vpcId, instanceId }}
      aria-label={`${Name}, ${address}, ${State}`}
      title={`${Name} (${system.Hostname})\n${system.OS}\n${State}`}
      draggable={false}
      className={classes.card}
      data-compact={compact || undefined}
      data-role={role}
      data-off={system.EC2State === 'stopped' || undefined}
    >
      <span className={classes.glyph} data-attacker={system.Attacker || undefined}>
        <Glyph system={system} />
        <i data-busy={isTransitional(State) || undefined} style={{ color: toneColor(toneOf(State)) }} />
      </span>
      <span className={classes.text}>
        <strong>{Name}</strong>
        <code>{address}</code>
      </span>
      {State !== 'running' && (
        <span className={classes.state} style={{ color: toneColor(toneOf(State)) }}>
          {State}
        </span>
      )}
      {NetworkInterfaces.length > 1 && <span className={classes.nic}>NIC {position}</span>}
      {(role === 'reached' || role === 'unreached') && (
        <span className={classes.outcome}>
          <Mark passes={role === 'reached'} title={role === 'reached' ? 'Passes' : 'Blocked'} />
        </span>
      )}
    </Link>
  );
}
