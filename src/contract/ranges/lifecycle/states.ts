import { z } from 'zod';
import type { Problem } from '../../fields.ts';

export const rangeState = z.enum([
  'Creating Network',
  'launching systems',
  'configuring systems',
  'Starting',
  'Running',
  'Stopping',
  'Stopped',
  'Deleting',
  'Failed',
]);
export type RangeState = z.infer<typeof rangeState>;

const refusals = {
  power: ['Creating Network', 'Deleting', 'Failed'],
  reboot: ['Creating Network', 'Deleting', 'Failed', 'Stopping', 'Stopped'],
  edit: ['Deleting'],
} satisfies Record<string, RangeState[]>;

const stateInWords: Partial<Record<RangeState, string>> = {
  'Creating Network': "The range's network is still being created",
  Deleting: 'The range is being deleted',
  Failed: "The range's network failed. Retry it first",
};

/** Why an action is not allowed now. It is the server's refusal and the tooltip of the disabled control. */
export function rangeActionProblem(action: keyof typeof refusals, state: RangeState): Problem {
  const refused: readonly RangeState[] = refusals[action];
  return refused.includes(state) ? (stateInWords[state] ?? `The range is ${state.toLowerCase()}`) : undefined;
}
