import type { Resources } from '../../../contract/ranges/lifecycle/entities.ts';
import type { System } from '../../../contract/ranges/systems/entities.ts';
import { roundCost } from '../../../contract/ranges/systems/specs.ts';
import { counted } from '../../../contract/text.ts';

/** On since the first system that is on came on, or off since the last one went off. */
export function powerSummary(systems: Pick<System, 'EC2State' | 'LastChange'>[]) {
  if (systems.length === 0) return undefined;
  const on = systems.filter(({ EC2State }) => EC2State === 'running' || EC2State === 'pending');
  return on.length > 0
    ? { power: 'ON', at: Math.min(...on.map(({ LastChange }) => LastChange)) }
    : { power: 'OFF', at: Math.max(...systems.map(({ LastChange }) => LastChange)) };
}

/** Nothing unless every system has a cost. */
export function runningCost(systems: Pick<System, 'Cost'>[]) {
  if (systems.some(({ Cost }) => Cost === undefined)) return undefined;
  return roundCost(systems.reduce((sum, { Cost = 0 }) => sum + Cost, 0));
}

export function runtimeInBrief(minutes: number) {
  if (minutes < 60) return counted(minutes, 'minute');
  const hours = minutes / 60;
  return counted(hours > 100 ? Math.round(hours) : Math.round(hours * 10) / 10, 'hour');
}

export const runtimeInFull = (minutes: number) =>
  `${counted(Math.floor(minutes / 60), 'hour')} ${counted(minutes % 60, 'minute')}`;

function statusOf(ratios: number[]) {
  if (ratios.every((ratio) => ratio === 0)) return 'None';
  const scarcest = Math.min(...ratios);
  if (scarcest <= 0.25) return 'Low';
  return scarcest <= 0.5 ? 'Medium' : 'High';
}

/** What is left of each resource that has a limit. Nothing when none has. */
export function availabilityOf({ RAM, vCPU }: Resources) {
  const limited = [
    { unit: 'GB RAM', ...RAM },
    { unit: 'vCPU', ...vCPU },
  ].flatMap(({ unit, usage, limit }) =>
    limit === undefined ? [] : { unit, limit, remaining: Math.max(0, limit - usage) },
  );
  if (limited.length === 0) return undefined;
  return {
    limited,
    status: statusOf(limited.map(({ remaining, limit }) => limit && remaining / limit)),
  } as const;
}
