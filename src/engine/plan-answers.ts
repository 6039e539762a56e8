import type { DesiredSystem } from './desired.ts';
import type { ObservedSystem } from './provider.ts';

export interface AnswerStep {
  do: 'listen';
}

/** An unreachable system may only be slow, or be mended on its screen, so it is listened for while it is on. */
export const planAnswers = (system: DesiredSystem, seen: ObservedSystem | undefined): AnswerStep[] =>
  system.unreachable && system.settled && system.state === 'running' && seen?.running
    ? [{ do: 'listen' }]
    : [];
