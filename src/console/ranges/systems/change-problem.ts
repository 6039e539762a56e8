import type { Problem } from '../../../contract/fields.ts';
import type { Range } from '../../../contract/ranges/lifecycle/entities.ts';
import { rangeActionProblem } from '../../../contract/ranges/lifecycle/states.ts';
import type { System } from '../../../contract/ranges/systems/entities.ts';
import { ADMIN_BOX_FIXED } from '../../../contract/ranges/systems/settings.ts';
import { systemActionProblem } from '../../../contract/ranges/systems/states.ts';

/** Why this user cannot change what is stored about a system now. */
export function editProblem(range: Range, system: System): Problem {
  if (!range.abilities.canEdit) return 'Changing a system needs Editing permission on its range';
  return system.AdminBox ? ADMIN_BOX_FIXED : rangeActionProblem('edit', range.State);
}

/** Why they cannot change the machine itself now. */
export const changeProblem = (range: Range, system: System) =>
  editProblem(range, system) ?? systemActionProblem('change', system.State);
