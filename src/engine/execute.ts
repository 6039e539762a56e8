// Execution makes no choices: it carries out the steps of one lane, and records how they went.
import { setTimeout as sleep } from 'node:timers/promises';
import { BOOTING, NO_ANSWER } from '../contract/ranges/systems/states.ts';
import { messageOf } from '../os/errors.ts';
import { runAction } from './actions.ts';
import type { Admission } from './admission.ts';
import type {
  DesiredCapture,
  DesiredPlaybookJob,
  DesiredRange,
  DesiredScript,
  DesiredSystem,
  Subject,
} from './desired.ts';
import { bringsOwnHostKey, readHostKey } from './host-keys.ts';
import type { PlantingStep } from './plan-plantings.ts';
import type { VpnStep } from './plan-vpn.ts';
import type { Lane, RangeStep, SystemStep } from './plan.ts';
import { plant } from './plant.ts';
import { capabilityOf, HostUnavailableError, type Provider, type Work } from './provider.ts';
import { runPlaybook } from './run-playbook.ts';
import { runScript } from './scripts.ts';
import { rootTargetOf } from './ssh.ts';
import { runStage } from './stages.ts';
import type { PlantingOutcome, Store } from './store.ts';

interface Context {
  store: Store;
  provider: Provider;
  admission: Admission;
  range: DesiredRange;
  signal: AbortSignal;
}

/** The host tried and could not. Any other error is our own trouble, and the step is simply tried again. */
class StepFailure extends Error {}

const quietly = (signal: AbortSignal): Work => ({ signal, log() {} });

/** Does something on the host. It shows as a stage when someone is waiting for it, and not when it is upkeep. */
async function onHost<T>(
  { store, range, signal }: Context,
  subject: Pick<Subject, 'settled' | 'operationId'> | DesiredSystem | undefined,
  name: string,
  action: (work: Work) => Promise<T>,
) {
  const attempt = (work: Work) =>
    action(work).catch((error: unknown) => {
      throw error instanceof HostUnavailableError || signal.aborted
        ? error
        : new StepFailure(messageOf(error));
    });
  const { settled, operationId } = subject ?? range;
  const systemId = subject && 'spec' in subject ? subject.id : undefined;
  if (settled) return attempt(quietly(signal));
  const record = await store.beginStage({ rangeId: range.id, operationId, systemId }, name);
  return runStage(record, signal, attempt);
}

async function executeCapture(context: Context, capture: DesiredCapture) {
  const { store, provider, range } = context;
  const name = capture.purpose === 'original' ? 'Take the original snapshot' : 'Save the disks';
  // An image is what was installed. A snapshot or a template is the machine as it stands.
  const disks = capture.disks.map((disk) => ({ ...disk, withoutIso: capture.purpose === 'image' }));
  await store.beginCapture(range, capture);
  try {
    const saved = await onHost(context, { settled: false, operationId: capture.operationId }, name, (work) =>
      provider.saveDisks(range.id, disks, work),
    );
    await store.finishCapture(range, capture, saved);
  } catch (error) {
    // A full disk costs the capture, and neither the range nor its systems.
    if (!(error instanceof StepFailure)) throw error;
    await store.failCapture(range, capture, error.message);
  }
}

async function executeVpn({ store, provider, range, signal }: Context, { vpn }: VpnStep) {
  try {
    await provider.vpn.ensure(range.id, vpn, quietly(signal));
  } catch (error) {
    // It costs the VPN and not the range, so it is no StepFailure.
    if (!(error instanceof HostUnavailableError || signal.aborted))
      await store.recordVpn(range, messageOf(error));
    throw error;
  }
  await store.recordVpn(range);
}

async function executeRangeStep(context: Context, step: RangeStep) {
  const { store, provider, range } = context;
  switch (step.do) {
    case 'ensureNetwork':
      return onHost(
        context,
        undefined,
        range.networkMade ? 'Update the network' : 'Create the network',
        (work) => provider.ensureNetwork(range.id, step.network, work),
      );
    case 'ensureVpn':
      return executeVpn(context, step);
    case 'settleRange':
      return store.settleRange(range);
    case 'removeRange':
      await onHost(context, undefined, 'Remove the range', (work) => provider.removeRange(range.id, work));
      return store.forgetRange(range);
    case 'capture':
      return executeCapture(context, step.capture);
    case 'abandonCapture':
      return store.failCapture(range, step.capture, step.reason);
    case 'finishOperation':
      return store.finishOperation(range.id, step.operationId);
  }
}

async function executeBoot(
  context: Context,
  system: DesiredSystem,
  { alreadyStarted }: { alreadyStarted: boolean },
) {
  const { store, provider, range } = context;
  const booting = !alreadyStarted || BOOTING.includes(system.state);
  let answered: boolean | undefined;
  try {
    await onHost(context, system, alreadyStarted ? 'Wait for an answer' : 'Boot', async (work) => {
      if (!alreadyStarted) await provider.startSystem(range.id, system.id, work);
      answered = await provider.awaitSystem(range.id, system.id, work);
      if (answered) return;
      if (booting) throw new Error(NO_ANSWER);
      // Its users may have turned SSH off, which is no fault of the change that was just made.
      work.log('The system is running, but does not answer on SSH');
    });
  } catch (error) {
    // It stays on if there is something to mend: what its users did to it, or an imported machine on its screen.
    const staysOn = system.launched || bringsOwnHostKey(system.spec);
    if (!(error instanceof StepFailure && answered === false && staysOn)) throw error;
    return store.recordSilence(system);
  }
  return answered && system.unreachable ? store.recordAnswer(system) : undefined;
}

const LISTEN_PAUSE_MS = 3000;

async function listenFor({ store, provider, range, signal }: Context, system: DesiredSystem) {
  await sleep(LISTEN_PAUSE_MS, undefined, { signal });
  // A system that has ended meanwhile is its own lane's business.
  const answered = await provider.awaitSystem(range.id, system.id, quietly(signal)).catch(() => false);
  if (answered) await store.recordAnswer(system);
}

async function executeScript(context: Context, system: DesiredSystem, script: DesiredScript) {
  const { store, provider, range } = context;
  const target = rootTargetOf(range, system);
  let output: string | undefined;

  await store.recordScript(system, 'running', '');
  try {
    await onHost(context, system, 'Run the launch script', async (work) => {
      const result = await runScript(provider, target, { ...script, variables: range.variables }, work);
      output = result.output;
      if (result.exitCode !== 0) throw new Error(`The script ended with exit code ${result.exitCode}`);
    });
  } catch (error) {
    // The system stays up, so that its builder can look inside.
    if (!(error instanceof StepFailure)) throw error;
    return store.recordScript(system, 'failed', output ?? error.message);
  }
  return store.recordScript(system, 'succeeded', output);
}

async function executePlanting(context: Context, system: DesiredSystem, step: PlantingStep) {
  const { planting, operationId } = step;
  const seed = await context.store.seedOf(system, planting);
  if (!seed) return;
  const outcome: PlantingOutcome = { operationId, output: '' };

  try {
    const subject = { ...system, settled: false, operationId };
    await onHost(context, subject, `Plant the flag ${seed.name}`, async () => {
      const { exitCode, output } = await plant(context, system, seed);
      outcome.output = output;
      if (exitCode !== 0) throw new Error(`The script ended with exit code ${exitCode}`);
    });
  } catch (error) {
    // It costs the flag, and neither the system nor its other flags.
    if (!(error instanceof StepFailure)) throw error;
    outcome.failure = error.message;
  }
  await context.store.recordPlanting(system, planting, outcome);
}

/** At a launch it is a stage too. Its output stays with the job, which fewer people may read. */
async function executePlaybook(context: Context, system: DesiredSystem, job: DesiredPlaybookJob) {
  try {
    await onHost(context, system, `Run the playbook ${job.name}`, async () => {
      const failure = await runPlaybook(context, system, job);
      if (failure) throw new Error(failure);
    });
  } catch (error) {
    // The job has its failure, and the system stays up.
    if (!(error instanceof StepFailure)) throw error;
  }
}

async function executeSystemStep(context: Context, system: DesiredSystem, step: SystemStep) {
  const { store, provider, range } = context;
  switch (step.do) {
    case 'stop':
      return onHost(context, system, 'Shut down', (work) =>
        provider.stopSystem(range.id, system.id, step, work),
      );
    case 'pull': {
      const { diskId, reference } = step;
      const { bytes } = await onHost(context, system, 'Pull the image', (work) =>
        capabilityOf(provider, 'imports').importImage(diskId, { reference }, work),
      );
      const refusal = await store.recordPull(diskId, bytes);
      if (!refusal) return;
      await provider.removeDisks([diskId], quietly(context.signal));
      throw new StepFailure(refusal);
    }
    case 'ensure':
      return onHost(context, system, system.launched ? 'Apply settings' : 'Prepare the disk', (work) =>
        provider.ensureSystem(range.id, system.spec, work),
      );
    case 'awaitTurn':
      if (await context.admission.enter(range.id)) return;
      return onHost(context, system, 'Wait for the host', ({ signal, log }) => {
        log('The host is busy with other launches. This one begins when it has room');
        return context.admission.awaitTurn(range.id, signal);
      });
    case 'boot':
      return executeBoot(context, system, step);
    case 'listen':
      return listenFor(context, system);
    case 'learnHostKey': {
      const address = system.spec.interfaces[0]?.address ?? '';
      const key = await readHostKey(provider, { rangeId: range.id, address });
      return key === undefined ? undefined : store.recordHostKey(system, key);
    }
    case 'runScript':
      return executeScript(context, system, step.script);
    case 'plant':
      return executePlanting(context, system, step);
    case 'runPlaybook':
      return executePlaybook(context, system, step.job);
    case 'runAction':
      return runAction(context, system, step.action);
    case 'endAction':
      return store.recordAction(system, step.action, step.outcome);
    case 'abandonPlaybook':
      return store.endPlaybook(system, step.job, step.reason);
    case 'abandonScript':
      return store.recordScript(system, step.status, step.reason);
    case 'show':
      return store.showSystem(system, step.state);
    case 'settle':
      return store.settleSystem(system, step.state, step.failure);
    case 'recover':
      return store.recoverSystem(system, step.fell);
    case 'acceptPowerOff':
      return store.acceptPowerOff(system);
    case 'acceptTermination':
      return store.acceptTermination(system);
    case 'remove':
      await onHost(context, system, 'Remove', (work) => provider.removeSystem(range.id, system.id, work));
      return store.forgetSystem(system);
  }
}

async function recordFailure(
  { store, provider, range, signal }: Context,
  lane: Lane,
  done: number,
  cause: string,
) {
  if (!lane.system) return store.failRange(range, cause);
  // A failed system counts as off. If it cannot even be stopped, Retry or Delete will meet that again.
  await provider.stopSystem(range.id, lane.system.id, { graceful: false }, quietly(signal)).catch(() => {});
  // A disk that has grown cannot shrink again.
  const diskUnchanged = lane.steps.slice(done).some((step) => step.do === 'ensure');
  if (await store.undoResize(lane.system, cause, { diskUnchanged })) return undefined;
  return store.settleSystem(lane.system, 'launch failed', cause);
}

export async function executeLane(context: Context, lane: Lane) {
  const steps = lane.system
    ? lane.steps.map((step) => () => executeSystemStep(context, lane.system, step))
    : lane.steps.map((step) => () => executeRangeStep(context, step));
  let done = 0;
  try {
    for (const step of steps) {
      context.signal.throwIfAborted();
      await step();
      done += 1;
    }
  } catch (error) {
    if (context.signal.aborted) return;
    if (!(error instanceof StepFailure)) throw error;
    await recordFailure(context, lane, done, error.message);
  }
}
