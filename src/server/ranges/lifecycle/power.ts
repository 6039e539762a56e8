import { ApiError } from '../../../contract/errors.ts';
import { rangeActionProblem } from '../../../contract/ranges/lifecycle/states.ts';
import { systemActionProblem, type SystemState } from '../../../contract/ranges/systems/states.ts';
import { assertMayHost, providerOf } from '../../hosts/registry/hosts.ts';
import { systemNotFound } from '../../platform/access/range-access.ts';
import { anyOf } from '../../platform/database/database.ts';
import type { RangeRow } from '../../platform/database/tables/ranges.ts';
import { changeRange, freshBoot, type RangeChange, wantRange, wantSystems } from '../model/intent.ts';
import { assertHostHasRoom, assertWithinLimits, assertWithinQuota } from '../model/limits.ts';
import { RETRY_TITLE } from '../model/operations.ts';
import { type FullSystem, scriptUnfinished, systemsOf } from '../model/systems.ts';
import { failedLaunchJobs, retryLaunchPlaybooks } from '../playbooks/at-launch.ts';
import { failedOriginalOf, retakeOriginal } from '../saved-disks/original.ts';
import type { RangeServices } from '../services.ts';
import { renewTerminatedDisks } from '../systems/change.ts';
import { rangeStateOf } from './present.ts';

const switches = {
  on: { action: 'start', verb: 'Start', wanted: { ...freshBoot, state: 'starting' } },
  off: { action: 'stop', verb: 'Stop', wanted: { power: 'off', state: 'stopping' } },
  reboot: { action: 'reboot', verb: 'Reboot', wanted: { ...freshBoot, state: 'starting' } },
} as const;

type Power = keyof typeof switches;

/** A terminated system comes back without its disk, so only a request that names it brings it back. */
function pick(systems: FullSystem[], ids: string[] | undefined) {
  const picked = systems.filter(({ id, state, adminBox }) =>
    ids ? ids.includes(id) : state !== 'terminated' || adminBox,
  );
  if (ids && picked.length < new Set(ids).size) throw systemNotFound();
  return picked;
}

function titleOf(verb: string, picked: FullSystem[], ids: string[] | undefined) {
  if (!ids) return `${verb} the range`;
  return `${verb} ${picked.length === 1 ? picked[0]?.name : `${picked.length} systems`}`;
}

/** Asking for the power that a system already has is no error. A whole range leaves out only what is gone or failed, and a reboot what is off. */
function systemsToSwitch(systems: FullSystem[], power: Power, ids: string[] | undefined) {
  return pick(systems, ids).filter((system) => {
    const problem = systemActionProblem(switches[power].action, system.state);
    if (!problem) return true;
    const alreadySo = system.power === power && system.state !== 'launch failed';
    const passedOver =
      !ids &&
      (system.state === 'launch failed' || system.deleted || (power === 'reboot' && system.power === 'off'));
    if (alreadySo || passedOver) return false;
    throw new ApiError('wrong_state', `${system.name}: ${problem}`);
  });
}

interface Request {
  range: RangeRow;
  userId: string | null;
  /** All of the range's when absent. */
  systemIds?: string[];
}

export async function setPower(services: RangeServices, { range, userId, systemIds }: Request, power: Power) {
  const before = pick(await systemsOf(services.db, range.id), systemIds);
  const starting = power === 'on' ? before.filter((system) => system.power === 'off') : [];
  const toStart = starting.length;
  if (toStart > 0) {
    const provider = providerOf(services, range.host);
    await assertMayHost(services.db, range);
    await assertHostHasRoom(provider, toStart, { haveDisks: true });
    await assertWithinQuota(provider, { ranges: 0, vcpu: starting.reduce((sum, { vcpu }) => sum + vcpu, 0) });
  }

  const title = titleOf(switches[power].verb, before, systemIds);
  return changeRange(services, { rangeId: range.id, userId, title }, async (change) => {
    const state = rangeStateOf(change.range, change.systems);
    const problem = rangeActionProblem(power === 'reboot' ? 'reboot' : 'power', state);
    if (problem) throw new ApiError('wrong_state', problem);

    const chosen = systemsToSwitch(change.systems, power, systemIds);
    await renewTerminatedDisks(change.tx, chosen);
    await wantSystems(change, chosen, switches[power].wanted);
    if (toStart > 0) await assertWithinLimits(change.tx, range.organisationId);
  });
}

/** Scripts and playbooks need their system and the Admin Box on. Gives those that were off. */
async function resumeConfiguring(change: RangeChange, unconfigured: FullSystem[]) {
  if (unconfigured.length === 0) return [];
  for (const { name, state } of unconfigured) {
    const problem = state !== 'starting' && state !== 'launch failed' && systemActionProblem('change', state);
    if (problem) throw new ApiError('wrong_state', `${name}: ${problem}`);
  }
  const inState = (wanted: SystemState) => unconfigured.filter(({ state }) => state === wanted);
  const off = [
    ...inState('stopped'),
    ...change.systems.filter(({ adminBox, state }) => adminBox && state === 'stopped'),
  ];
  await wantSystems(change, inState('running'), { state: 'configuring' });
  await wantSystems(change, inState('starting'), { state: 'starting' });
  await wantSystems(change, off, switches.on.wanted);
  return off;
}

export function retry(services: RangeServices, { range, userId, systemIds }: Request) {
  return changeRange(services, { rangeId: range.id, userId, title: RETRY_TITLE }, async (change) => {
    const picked = pick(change.systems, systemIds);
    const failed = picked.filter(({ state }) => state === 'launch failed');
    const scripted = picked.filter(scriptUnfinished);
    const unconfigured = picked.filter(
      (system) => !system.deleted && (scriptUnfinished(system) || failedLaunchJobs(system).length > 0),
    );
    const original = systemIds ? undefined : await failedOriginalOf(change.tx, range.id);
    if (!change.range.failure && !original && failed.length + unconfigured.length === 0) {
      throw new ApiError('wrong_state', 'Nothing here has failed, so there is nothing to retry');
    }

    if (change.range.failure) {
      await wantRange(change, range.id);
      // They were waiting for the network, and their operations failed with it.
      await change.tx
        .updateTable('systems')
        .set({ operationId: change.operationId })
        .where('rangeId', '=', range.id)
        .where('settled', '=', false)
        .execute();
    }
    await change.tx
      .updateTable('launchScripts')
      .set({ status: 'pending' })
      .where('systemId', '=', anyOf(scripted.map(({ id }) => id)))
      .execute();
    await retryLaunchPlaybooks(change.tx, services.secrets, picked);

    const [deleted, kept] = [
      failed.filter((system) => system.deleted),
      failed.filter((system) => !system.deleted),
    ];
    await retakeOriginal(change.tx, range.id, change.operationId);
    const started = await resumeConfiguring(change, unconfigured);
    await wantSystems(change, deleted, { state: 'deleting' });
    await wantSystems(change, kept, { ...freshBoot, state: 'pending' });
    if (kept.length + started.length === 0) return;
    await assertMayHost(change.tx, range);
    await assertWithinLimits(change.tx, range.organisationId);
  });
}
