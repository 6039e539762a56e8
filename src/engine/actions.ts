import type { Duplex } from 'node:stream';
import { messageOf, PortClosedError } from '../os/errors.ts';
import type { DesiredAction, DesiredRange, DesiredSystem } from './desired.ts';
import { readHostKey } from './host-keys.ts';
import { HostUnavailableError, type ObservedSystem, type Provider } from './provider.ts';
import { runScript } from './scripts.ts';
import { KILL_LIMIT_MS, rootTargetOf } from './ssh.ts';
import type { ActionOutcome, Store } from './store.ts';

export type ActionStep =
  | { do: 'runAction'; action: DesiredAction }
  | { do: 'endAction'; action: DesiredAction; outcome?: ActionOutcome };

const SSH_PORT = 22;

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

type Script = NonNullable<DesiredAction['script']>;

async function outcomeOf(
  { store, provider, range, signal }: Context,
  system: DesiredSystem,
  { address, script, connection }: { address: string; script: Script; connection: Duplex },
): Promise<ActionOutcome> {
  try {
    const target = rootTargetOf(range, system, address);
    // An imported virtual machine may have had no SSH when it booted.
    target.hostPublicKey ||= (await readHostKey(provider, target)) ?? '';
    if (target.hostPublicKey !== system.hostPublicKey)
      await store.recordHostKey(system, target.hostPublicKey);
    const { exitCode, output } = await runScript(
      { machine: provider.machine, dial: () => Promise.resolve(connection) },
      target,
      { ...script, variables: range.variables },
      { signal, log() {} },
    );
    return exitCode === 0
      ? { status: 'done', output }
      : { status: 'failed', reason: `The script ended with exit code ${exitCode}`, output };
  } catch (error) {
    return signal.aborted ? INTERRUPTED : { status: 'failed', reason: messageOf(error) };
  }
}

/** A script begins only once its system has been reached. Until then, only a closed port is the team's doing. */
export async function runAction(context: Context, system: DesiredSystem, action: DesiredAction) {
  const { store, provider, range, signal } = context;
  const { address, script } = action;
  if (!script) return store.beginAction(system, action);

  let connection: Duplex;
  try {
    connection = (await provider.dial(range.id, address, SSH_PORT)).on('error', () => {});
  } catch (error) {
    const status = error instanceof PortClosedError ? 'failed' : 'waiting';
    await store.recordAction(system, action, { status, reason: messageOf(error) });
    if (status === 'waiting') throw new HostUnavailableError(messageOf(error));
    return undefined;
  }
  try {
    if (signal.aborted) return undefined;
    await store.beginAction(system, action);
    return await store.recordAction(
      system,
      action,
      await outcomeOf(context, system, { address, script, connection }),
    );
  } finally {
    // An aborted script is still being killed over it.
    setTimeout(() => connection.destroy(), signal.aborted ? KILL_LIMIT_MS : 0).unref();
  }
}

/** Other changes to a system, such as its name, leave its script running. */
export const endsAction = (planned: DesiredSystem, now: DesiredSystem | undefined) =>
  !now?.on ||
  now.deleted ||
  now.spec.bootVersion !== planned.spec.bootVersion ||
  now.spec.diskGeneration !== planned.spec.diskGeneration;
