import { ApiError, rejectProblems } from '../../../contract/errors.ts';
import * as api from '../../../contract/ranges/scripts/endpoints.ts';
import { scriptOrderProblem, scriptProblems } from '../../../contract/ranges/scripts/entities.ts';
import { connectProblem, systemActionProblem } from '../../../contract/ranges/systems/states.ts';
import { systemNotFound } from '../../platform/access/range-access.ts';
import { type Tx, updateRow } from '../../platform/database/database.ts';
import type { Feature } from '../../platform/http/routes.ts';
import { newId } from '../../platform/ids.ts';
import { announceRange, changeRange, lockRange, wantSystems } from '../model/intent.ts';
import { openOperation } from '../model/operations.ts';
import { assertListUnchanged } from '../model/parts.ts';
import {
  adminBoxOn,
  type FullSystem,
  powerStateOf,
  scriptOf,
  scriptUnfinished,
  systemsOf,
} from '../model/systems.ts';
import { failedLaunchJobs } from '../playbooks/at-launch.ts';
import { retakeOriginal } from '../saved-disks/original.ts';
import { handle, type Handler, type RangeServices } from '../services.ts';
import { parameterColumns, parameterFields, presentParameters } from './parameters.ts';

const scriptNotFound = () => new ApiError('not_found', 'could not find script');

/** Runs `edit` with the range locked, unless the engine is busy with the system's script. */
async function editScript<T>(
  services: RangeServices,
  { id, rangeId }: { id: string; rangeId: string },
  edit: (tx: Tx, systems: FullSystem[]) => Promise<T>,
) {
  const result = await services.db.transaction().execute(async (tx) => {
    await lockRange(tx, rangeId);
    const systems = await systemsOf(tx, rangeId);
    const system = systems.find((each) => each.id === id);
    if (!system) throw systemNotFound();
    if (system.adminBox) throw new ApiError('wrong_state', 'The Admin Box has no launch script');
    if (!system.settled && (system.scriptStatus === 'pending' || system.scriptStatus === 'running'))
      throw new ApiError('wrong_state', 'The script cannot be changed until it has finished');
    return edit(tx, systems);
  });
  announceRange(services, rangeId);
  return result;
}

const saveScript: Handler<typeof api.saveScript> = (services, { system, input }) => {
  return editScript(services, system, async (tx, systems) => {
    const afterSystemIds = [...new Set(input.After)];
    const order = new Map(
      systems.filter(({ adminBox }) => !adminBox).map((each) => [each.id, each.scriptAfter ?? []]),
    );
    if (afterSystemIds.some((other) => !order.has(other)))
      throw ApiError.onField('After', 'This range has no such system');
    rejectProblems({ After: scriptOrderProblem(system.id, order.set(system.id, afterSystemIds)) });

    const former = systems.find(({ id }) => id === system.id);
    const { Type: type, Source: source, Setup: setup = former?.scriptSetup ?? '' } = input;
    rejectProblems(scriptProblems({ ...input, Setup: setup }));

    const built = Boolean(former?.scriptBuilt) && setup === former?.scriptSetup;
    const script = { type, source, setup, built, afterSystemIds, repeatable: false };
    const { id } = await tx
      .insertInto('launchScripts')
      .values({ ...script, id: newId('script'), systemId: system.id, status: 'not run' })
      .onConflict((conflict) => conflict.column('systemId').doUpdateSet(script))
      .returning('id')
      .executeTakeFirstOrThrow();
    return { ScriptId: id };
  });
};

/** With a failed script goes the failure of its system, and what stood in the way of the original. */
const deleteScript: Handler<typeof api.deleteScript> = async (services, { actor, range, system: { id } }) => {
  await editScript(services, { id, rangeId: range.id }, async (tx, systems) => {
    await tx.deleteFrom('launchScripts').where('systemId', '=', id).execute();
    const system = systems.find((each) => each.id === id);
    if (!system || !scriptUnfinished(system) || system.state === 'launch failed') return;
    if (failedLaunchJobs(system).length > 0) return;
    await updateRow(tx, 'systems', id, { failure: null });
    const title = `Delete the launch script of ${system.name}`;
    await retakeOriginal(tx, range.id, await openOperation(tx, { range, title, userId: actor.userId }));
  });
  services.reconciler.nudge(range.id);
};

const runScript: Handler<typeof api.runScript> = (services, { actor, range, system: { id, name } }) => {
  const request = { rangeId: range.id, userId: actor.userId, title: `Run the launch script of ${name}` };
  return changeRange(services, request, async (change) => {
    const system = change.systems.find((each) => each.id === id);
    if (!system?.scriptId) throw scriptNotFound();
    const problem =
      connectProblem({ State: system.state, EC2State: powerStateOf(system) }, adminBoxOn(change.systems)) ??
      systemActionProblem('change', system.state);
    if (problem) throw new ApiError('wrong_state', problem);
    if (system.scriptBuilt && !system.scriptSource)
      throw new ApiError('wrong_state', 'Its set-up has built this disk already, and it has no other script');

    await change.tx
      .updateTable('launchScripts')
      .set({ status: 'pending' })
      .where('systemId', '=', id)
      .execute();
    await wantSystems(change, [system], { state: 'configuring' });
  });
};

const saveParameters: Handler<typeof api.saveParameters> = async (services, { range, input }) => {
  const saved = await services.db.transaction().execute(async (tx) => {
    assertListUnchanged(
      presentParameters(services.secrets, await lockRange(tx, range.id)),
      input.Version,
      'parameters',
    );
    return tx
      .updateTable('ranges')
      .set(parameterColumns(services.secrets, input.Parameters))
      .where('id', '=', range.id)
      .returning(['sealedVariables', 'variableNotes'])
      .executeTakeFirstOrThrow();
  });
  announceRange(services, range.id);
  return { Version: parameterFields(services.secrets, saved).LaunchScriptParamsVersion };
};

export const scripts: Feature<RangeServices> = {
  routes: [
    handle(api.listScripts, async ({ db }, { range }) => {
      const systems = await systemsOf(db, range.id);
      const Scripts = systems.flatMap((system) => {
        const script = scriptOf(system);
        if (!script) return [];
        const After = script.afterSystemIds.filter((id) => systems.some((other) => other.id === id));
        return {
          Id: script.id,
          InstanceId: system.id,
          Type: script.type,
          Source: script.source,
          Setup: script.setup,
          Built: script.built,
          After,
          Result: script.status,
        };
      });
      return { Scripts };
    }),

    handle(api.saveScript, saveScript),

    handle(api.runScript, runScript),

    handle(api.deleteScript, deleteScript),

    handle(api.getScriptOutput, async ({ db }, { range, input }) => {
      const script = await db
        .selectFrom('launchScripts')
        .innerJoin('systems', 'systems.id', 'launchScripts.systemId')
        .select(['output', 'status'])
        .where('launchScripts.id', '=', input.scriptId)
        .where('rangeId', '=', range.id)
        .executeTakeFirstOrThrow(scriptNotFound);
      return { Output: script.output, Result: script.status };
    }),

    handle(api.saveParameters, saveParameters),
  ],
};
