// Planning has no side effects: what is wanted and what is there go in, steps come out.
import type { SystemState } from '../contract/ranges/systems/states.ts';
import { type ActionStep, planActions } from './actions.ts';
import { type DesiredRange, type DesiredScript, type DesiredSystem, versionOf } from './desired.ts';
import { bringsOwnHostKey } from './host-keys.ts';
import { type AnswerStep, planAnswers } from './plan-answers.ts';
import { type CaptureStep, planCaptures } from './plan-captures.ts';
import { operationsAwaitingFlags, planPlantings, type PlantingStep } from './plan-plantings.ts';
import {
  launchPlaybookFailure,
  launchPlaybooksDue,
  planPlaybooks,
  type PlaybookStep,
} from './plan-playbooks.ts';
import { isNewlyTerminated, planTermination } from './plan-terminations.ts';
import { planVpn, VPN_LANE, type VpnStep } from './plan-vpn.ts';
import type { NetworkSpec, ObservedRange, ObservedSystem } from './provider.ts';

export type RangeStep =
  | CaptureStep
  | VpnStep
  | { do: 'ensureNetwork'; network: NetworkSpec }
  | { do: 'settleRange' }
  | { do: 'removeRange' }
  | { do: 'finishOperation'; operationId: string };

export type SystemStep =
  | AnswerStep
  | PlantingStep
  | PlaybookStep
  | ActionStep
  | { do: 'stop'; graceful: boolean }
  | { do: 'pull'; diskId: string; reference: string }
  | { do: 'ensure' }
  | { do: 'awaitTurn' }
  | { do: 'boot'; alreadyStarted: boolean }
  | { do: 'learnHostKey' }
  | { do: 'runScript'; script: DesiredScript }
  | { do: 'abandonScript'; status: 'interrupted' | 'failed'; reason?: string }
  | { do: 'show'; state: SystemState }
  | { do: 'settle'; state: SystemState; failure?: string }
  | { do: 'recover'; fell: boolean }
  | { do: 'acceptPowerOff' }
  | { do: 'acceptTermination' }
  | { do: 'remove' };

/** Steps in one lane run in order. Lanes run side by side, and each has one runner at a time. */
export type Lane =
  | { key: string; system?: undefined; steps: RangeStep[] }
  | { key: string; system: DesiredSystem; steps: SystemStep[] };

const scriptFailures: Partial<Record<DesiredScript['status'], string>> = {
  failed: 'Its launch script failed',
  interrupted: 'Its launch script was interrupted',
};

const isDue = (script: DesiredScript) => script.status === 'pending' || script.status === 'running';

const configuringFailure = (system: DesiredSystem) =>
  (system.script && scriptFailures[system.script.status]) ?? launchPlaybookFailure(system);

function planScript(range: DesiredRange, script: DesiredScript): SystemStep[] {
  // A lane is planned only while nothing runs in it, so a script still marked as running has lost its runner.
  if (script.status === 'running' && !script.repeatable)
    return [{ do: 'abandonScript', status: 'interrupted' }];

  const earlier = range.systems.filter((other) => script.afterSystemIds.includes(other.id));
  if (earlier.some((other) => !other.settled)) return [];
  const failed = earlier.find((other) => other.failed);
  if (!failed) return [{ do: 'runScript', script }];
  return [
    {
      do: 'abandonScript',
      status: 'failed',
      reason: `Not run, because ${failed.name} comes first and failed`,
    },
  ];
}

/** The launch script comes first. The launch's playbooks then run in their own lane, and this one waits. */
function planConfiguring(range: DesiredRange, system: DesiredSystem): SystemStep[] {
  if (system.script && isDue(system.script)) return planScript(range, system.script);
  return launchPlaybooksDue(system)
    ? []
    : [{ do: 'settle', state: 'running', failure: configuringFailure(system) }];
}

function planEnsure({ spec, pull }: DesiredSystem, observed: ObservedSystem | undefined): SystemStep[] {
  if (observed?.version === spec.version) return [];
  return pull ? [{ do: 'pull', ...pull }, { do: 'ensure' }] : [{ do: 'ensure' }];
}

/** A system that is up and at rest shows whether its host has paused it, and takes no change while it has. */
function planResting(
  { state }: DesiredSystem,
  { paused }: ObservedSystem,
  ensure: SystemStep[],
): SystemStep[] {
  if (paused) return state === 'running' ? [{ do: 'show', state: 'paused' }] : [];
  return state === 'paused' ? [{ do: 'show', state: 'running' }] : ensure;
}

function planOn(
  range: DesiredRange,
  system: DesiredSystem,
  observed: ObservedSystem | undefined,
): SystemStep[] {
  const sameBoot = observed?.bootVersion === system.spec.bootVersion;
  const up = sameBoot && observed.running;
  const ensure = planEnsure(system, observed);

  if (!up && sameBoot && observed.poweredOff) return [{ do: 'acceptPowerOff' }];
  // A host that restarts forgets its boots, so one that it remembers has ended from inside.
  if (system.settled) return up ? planResting(system, observed, ensure) : [{ do: 'recover', fell: sameBoot }];
  if (up && system.state === 'configuring') return [...ensure, ...planConfiguring(range, system)];

  const due = (system.script && isDue(system.script)) || launchPlaybooksDue(system);
  // The system went down under its script, which must not pass for a launch that went well.
  const failure = system.state === 'configuring' ? configuringFailure(system) : undefined;
  const finish: SystemStep = due
    ? { do: 'show', state: 'configuring' }
    : { do: 'settle', state: 'running', failure };
  const booted = !up || !system.launched;
  const learn: SystemStep[] = booted && bringsOwnHostKey(system.spec) ? [{ do: 'learnHostKey' }] : [];
  const turn: SystemStep[] = up || system.launched ? [] : [{ do: 'awaitTurn' }];
  return [...ensure, ...turn, { do: 'boot', alreadyStarted: up }, ...learn, finish];
}

function planOff(system: DesiredSystem, observed: ObservedSystem | undefined): SystemStep[] {
  const steps: SystemStep[] = [];
  if (system.script?.status === 'running') steps.push({ do: 'abandonScript', status: 'interrupted' });
  if (system.settled) return steps;
  return [...steps, ...planEnsure(system, observed), { do: 'settle', state: 'stopped' }];
}

function planSystem(
  range: DesiredRange,
  system: DesiredSystem,
  observed: ObservedRange,
  networkReady: boolean,
) {
  const seen = observed.systems[system.id];
  const steps: SystemStep[] = [];

  const termination = planTermination(system, observed);
  if (termination) return termination;
  if (system.state === 'launch failed') return steps;
  if (system.deleted) return [{ do: 'remove' } as const];
  if (system.adminBox) {
    if (networkReady && !system.settled)
      steps.push({ do: 'settle', state: system.on ? 'running' : 'stopped' });
    return steps;
  }

  if (seen?.running && (!system.on || seen.bootVersion !== system.spec.bootVersion)) {
    // A disk that is about to be thrown away needs no clean shutdown.
    steps.push({ do: 'stop', graceful: system.state !== 'reverting' });
  }
  if (!seen && !networkReady && observed.disksNeedNetwork) return steps;
  if (!system.on) return [...steps, ...planOff(system, seen)];
  // A new system may be taking over the address of one that is still being removed.
  if (!seen && range.systems.some((other) => other.deleted && !other.settled)) return steps;
  if (networkReady) return [...steps, ...planOn(range, system, seen)];
  // A disk needs no network, so a new system's is made meanwhile.
  return seen ? steps : planEnsure(system, seen);
}

function networkOf(range: DesiredRange, observed: ObservedRange): NetworkSpec {
  const active =
    range.systems.some((system) => system.on) ||
    Object.values(observed.systems).some((system) => system.running);
  return { ...range.network, active, version: versionOf([range.network, active]) };
}

export function planRange(range: DesiredRange, observed: ObservedRange): Lane[] {
  if (range.deleting) return range.failed ? [] : [{ key: 'range', steps: [{ do: 'removeRange' }] }];

  const network = networkOf(range, observed);
  const networkReady = observed.networkVersion === network.version;
  const rangeSteps: RangeStep[] = [];
  // Mending the network would launch a new admin box, which nobody has asked for.
  const adminBoxLost = range.systems.some((system) => system.adminBox && isNewlyTerminated(system, observed));
  if (!networkReady && !range.failed && !adminBoxLost) rangeSteps.push({ do: 'ensureNetwork', network });
  if (!range.settled) rangeSteps.push({ do: 'settleRange' });

  const unfinished = new Set(
    [...[range, ...range.systems].filter((each) => !each.settled), ...range.captures].map(
      (each) => each.operationId,
    ),
  );
  for (const operationId of operationsAwaitingFlags(range)) unfinished.add(operationId);
  const finishing = range.openOperationIds
    .filter((operationId) => !unfinished.has(operationId))
    .map((operationId): RangeStep => ({ do: 'finishOperation', operationId }));

  const lanes: Lane[] = [
    { key: 'range', steps: rangeSteps },
    ...range.systems.map((system) => ({
      key: system.id,
      system,
      steps: planSystem(range, system, observed, networkReady),
    })),
    ...range.systems.map((system) => ({
      key: `flags of ${system.id}`,
      system,
      steps: networkReady ? planPlantings(range, system, observed) : [],
    })),
    ...range.systems.map((system) => ({
      key: `answer of ${system.id}`,
      system,
      steps: networkReady ? planAnswers(system, observed.systems[system.id]) : [],
    })),
    { key: VPN_LANE, steps: planVpn(range, observed, networkReady) },
    ...range.systems.map((system) => ({
      key: `playbooks of ${system.id}`,
      system,
      steps: planPlaybooks(range, system, networkReady ? observed.systems[system.id] : undefined),
    })),
    ...range.systems.map((system) => ({
      key: `actions of ${system.id}`,
      system,
      steps: planActions(range, system, networkReady ? observed.systems[system.id] : undefined),
    })),
    { key: 'captures', steps: planCaptures(range) },
    { key: 'operations', steps: finishing },
  ];
  return lanes.filter((lane) => lane.steps.length > 0);
}
