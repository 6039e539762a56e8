// Rules for the calls that stay connected to a system. They are checked again whenever its range changes.
import { ApiError } from '../../../contract/errors.ts';
import type { openTerminal } from '../../../contract/systems/endpoints.ts';
import { connectProblem } from '../../../contract/systems/states.ts';
import { versionOf } from '../../../engine/desired.ts';
import type { LiveCall } from '../../platform/http/routes.ts';
import type { Services } from '../../platform/services.ts';
import { consoleEntryOf } from './credentials.ts';
import { adminBoxOn, powerStateOf } from './present.ts';

export type OpenCall = Pick<LiveCall<typeof openTerminal>, 'system' | 'insist'>;

/** When the Admin Box stops, or a machine's power is cut, a connection only falls silent. */
export function endWhenOutOfReach({ db }: Services, call: OpenCall) {
  call.insist(async ({ system }) => {
    const adminBox = await db
      .selectFrom('systems')
      .select(['adminBox', 'power', 'state'])
      .where((row) => row.and({ rangeId: system.rangeId, adminBox: true }))
      .execute();
    const EC2State = powerStateOf(system);
    const problem = connectProblem({ State: system.state, EC2State }, adminBoxOn(adminBox));
    if (problem && (EC2State === 'stopped' || !adminBoxOn(adminBox)))
      throw new ApiError('wrong_state', problem);
  });
}

/** A new limit, or another account, holds for those who are already connected. */
export function endWithConsoleSettings(call: OpenCall) {
  const opened = versionOf(consoleEntryOf(call.system.credentials));
  call.insist(({ system }) => {
    if (versionOf(consoleEntryOf(system.credentials)) !== opened)
      throw new ApiError('conflict', "The console's settings have changed");
  });
}
