// Plans and runs the actions of an event's injects.
import { messageOf } from '../os/errors.ts';
import type { DesiredAction, DesiredRange, DesiredSystem } from './desired.ts';
import { readHostKey } from './host-keys.ts';
import { HostUnavailableError, type ObservedSystem, type Provider } from './provider.ts';
import { runScript } from './scripts.ts';
import { rootTargetOf } from './ssh.ts';
import type { ActionOutcome, Store } from './store.ts';

export type ActionStep =
  | { do: 'runAction'; action: DesiredAction }
  | { do: 'endAction'; action: DesiredAction; outcome?: ActionOutcome };

const INTERRUPTED = {
  status: 'failed',
  reason: 'The server or the system stopped while it ran, so it may have run in part',
} as const;

/** A system's actions run one at a time. A stopped system is waited for, or turning it off would dodge an inject. */
export function planActions(
  range: DesiredRange,
  system: DesiredSystem,
  seen: ObservedSystem | undefined,
): ActionStep[] {
  const own = range.actions.filter(({ systemId }) => systemId === system.id);
  const action = own.find(({ begun }) => begun) ?? own[0];
  if (!action) return [];
  if (action.begun) {
    // A lane is planned only while nothing runs in it, so a script has lost its runner. It is never replayed.
    if (!action.playbookJobId) return [{ do: 'endAction', action, outcome: INTERRUPTED }];
    return system.playbookJobs.some(({ id }) => id === action.playbookJobId)
      ? []
      : [{ do: 'endAction', action }];
  }
  // What ran before the original was saved would be on the disk after a reset, and then run a second time.
  const isLaunching = range.captures.some(({ purpose }) => purpose === 'original');
  const isUp = seen?.running && seen.bootVersion === system.spec.bootVersion && system.state === 'running';
  return isUp && range.network.adminBox.on && !range.failed && !isLaunching
    ? [{ do: 'runAction', action }]
    : [];
}

interface Context {
  store: Store;
  provider: Provider;
  range: DesiredRange;
  signal: AbortSignal;
}

async function outcomeOf(
  { store, provider, range, signal }: Context,
  system: DesiredSystem,
  address: string,
  script: NonNullable<DesiredAction['script']>,
): Promise<ActionOutcome> {
  try {
    const target = rootTargetOf(range, system, address);
    // An imported virtual machine may have had no SSH when it booted.
    target.hostPublicKey ||= (await readHostKey(provider, target)) ?? '';
    if (target.hostPublicKey !== system.hostPublicKey)
      await store.recordHostKey(system, target.hostPublicKey);
    const { exitCode, output } = await runScript(
      provider,
      target,
      { ...script, variables: range.variables },
      { signal, log() {} },
    );
    return exitCode === 0
      ? { status: 'done', output }
      : { status: 'failed', reason: `The script ended with exit code ${exitCode}`, output };
  } catch (error) {
    // Only the connecting fails in this way, so nothing has run.
    if (error instanceof HostUnavailableError) return { status: 'waiting', reason: error.message };
    return signal.aborted ? INTERRUPTED : { status: 'failed', reason: messageOf(error) };
  }
}

export async function runAction(context: Context, system: DesiredSystem, action: DesiredAction) {
  await context.store.beginAction(system, action);
  if (!action.script) return;
  const outcome = await outcomeOf(context, system, action.address, action.script);
  await context.store.recordAction(system, action, outcome);
  if (outcome.status === 'waiting') throw new HostUnavailableError(outcome.reason);
}
