// An instance that someone else has terminated is shown as that. It is never launched again unasked.
import type { DesiredSystem } from './desired.ts';
import type { ObservedRange } from './provider.ts';

type TerminationStep = { do: 'acceptTermination' } | { do: 'settle'; state: 'stopped' };

const isThere = (system: DesiredSystem, { systems, terminations }: ObservedRange) =>
  system.adminBox ? !terminations?.adminBoxGone : system.id in systems;

/** An admin box keeps nothing, and need not exist while it is off. */
const shouldBeThere = (system: DesiredSystem) =>
  system.adminBox ? system.on && system.state === 'running' : system.diskMade;

export const isNewlyTerminated = (system: DesiredSystem, observed: ObservedRange) =>
  observed.terminations !== undefined &&
  !system.deleted &&
  system.state !== 'terminated' &&
  shouldBeThere(system) &&
  !isThere(system, observed);

/** Nothing, unless a termination decides what happens to the system. */
export function planTermination(
  system: DesiredSystem,
  observed: ObservedRange,
): TerminationStep[] | undefined {
  if (isNewlyTerminated(system, observed)) return [{ do: 'acceptTermination' }];
  // A listing was wrong. Start would now throw away a disk that is still there.
  if (system.state === 'terminated' && isThere(system, observed)) return [{ do: 'settle', state: 'stopped' }];
  return undefined;
}
