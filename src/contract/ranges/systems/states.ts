import { z } from 'zod';
import type { Problem } from '../../fields.ts';

export const systemState = z.enum([
  'pending',
  'starting',
  'configuring',
  'running',
  'paused',
  'unreachable',
  'stopping',
  'stopped',
  'snapshotting',
  'reverting',
  'templating',
  'modifytype',
  'modifynetwork',
  'storing',
  'readonly',
  'not found',
  'terminated',
  'launch failed',
  'deleting',
]);
export type SystemState = z.infer<typeof systemState>;

/** The power part of a state. */
export const powerState = z.enum(['pending', 'running', 'stopping', 'stopped']);
export type PowerState = z.infer<typeof powerState>;

export const NO_ANSWER = 'The system started, but does not answer on the network';

/** In these a system that has power is on its way up. */
export const BOOTING: readonly SystemState[] = ['pending', 'starting', 'reverting', 'modifytype'];

const RESTING: readonly SystemState[] = [
  'running',
  'unreachable',
  'paused',
  'stopped',
  'readonly',
  'not found',
  'terminated',
  'launch failed',
];

/** Whether the state will change by itself. */
export const isTransitional = (state: SystemState) => !RESTING.includes(state);

/** Whether the power toggle reads Start rather than Stop. */
export const offersStart = (state: SystemState) =>
  state === 'stopped' || state === 'not found' || state === 'terminated';

const allowedStates = {
  start: ['stopped', 'stopping', 'not found', 'terminated'],
  stop: ['running', 'unreachable', 'paused', 'starting', 'pending', 'configuring'],
  reboot: ['running', 'unreachable', 'paused'],
  retry: ['launch failed'],
  change: ['running', 'unreachable', 'stopped'],
} satisfies Record<string, SystemState[]>;

export type SystemAction = keyof typeof allowedStates;

const stateInWords: Partial<Record<SystemState, string>> = {
  pending: 'is still launching',
  paused: "is paused, because it was filling the host's disk",
  modifytype: 'is being resized',
  modifynetwork: 'is changing its network',
  terminated: 'was terminated in AWS',
  deleting: 'is being deleted',
  'not found': 'was not found on its host',
  'launch failed': 'failed to launch',
};

const explain = (state: SystemState) => `The system ${stateInWords[state] ?? `is ${state}`}`;

/** Why an action is not allowed now. It is the server's refusal and the tooltip of the disabled control. */
export function systemActionProblem(action: SystemAction, state: SystemState): Problem {
  const allowed: readonly SystemState[] = allowedStates[action];
  return allowed.includes(state) ? undefined : explain(state);
}

/** Why a console or a command cannot reach the system now. */
export function connectProblem(
  system: { State: SystemState; EC2State: PowerState },
  adminBoxOn: boolean,
): Problem {
  if (system.EC2State !== 'running' || ['configuring', 'paused'].includes(system.State))
    return explain(system.State);
  return adminBoxOn ? undefined : 'The Admin Box is off. Start it to connect to systems';
}

/** A screen needs only power. A machine whose launch failed may still be on, and its screen may say why. */
export const screenProblem = ({ State, EC2State }: { State: SystemState; EC2State: PowerState }): Problem =>
  EC2State === 'stopped' && State !== 'launch failed' ? 'The machine is off' : undefined;
