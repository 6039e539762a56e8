import type { DesiredCapture, DesiredRange, DesiredSystem } from './desired.ts';
import { launchPlaybookFailure } from './plan-playbooks.ts';

export type CaptureStep =
  | { do: 'capture'; capture: DesiredCapture }
  | { do: 'abandonCapture'; capture: DesiredCapture; reason: string };

export const systemsIn = (range: DesiredRange, capture: DesiredCapture) =>
  capture.disks.map(({ systemId }) => range.systems.find(({ id }) => id === systemId));

const wentWell = ({ failed, script }: DesiredSystem) =>
  !failed && (!script || script.status === 'succeeded' || script.status === 'not run');

function planCapture(range: DesiredRange, capture: DesiredCapture): CaptureStep[] {
  const systems = systemsIn(range, capture).flatMap((system) => (system && !system.deleted ? system : []));
  const abandon = (reason: string): CaptureStep[] => [{ do: 'abandonCapture', capture, reason }];

  if (systems.length < capture.disks.length) return abandon('A system was deleted before its disk was saved');
  const lost = systems.find(({ state }) => state === 'terminated');
  if (lost) return abandon(`${lost.name} was terminated before its disk was saved`);
  if (systems.some(({ settled }) => !settled)) return [];
  // An original is a launch that went well, scripts and all. Other captures take whatever came up.
  const failed = systems.find(
    (system) =>
      system.state === 'launch failed' ||
      (capture.purpose === 'original' && (!wentWell(system) || launchPlaybookFailure(system))),
  );
  return failed ? abandon(`${failed.name} did not finish launching`) : [{ do: 'capture', capture }];
}

/** The oldest capture whose systems have come to rest. One at a time, as each may pause its systems. */
export const planCaptures = (range: DesiredRange) =>
  range.captures.flatMap((capture) => planCapture(range, capture)).slice(0, 1);
