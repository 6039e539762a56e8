import type { Problem } from '../../fields.ts';
import { connectProblem, type PowerState, type SystemState } from '../systems/states.ts';

export const NOT_ON_ADMIN_BOX = 'Playbooks do not run on the Admin Box';

/** Why a playbook cannot be started on the system now. */
export const playbookProblem = (
  system: { State: SystemState; EC2State: PowerState; AdminBox: boolean },
  adminBoxOn: boolean,
): Problem => (system.AdminBox ? NOT_ON_ADMIN_BOX : connectProblem(system, adminBoxOn));
