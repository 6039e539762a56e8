import type { Problem } from '../../../contract/fields.ts';
import type { Range } from '../../../contract/ranges/lifecycle/entities.ts';
import { captureProblem } from '../../../contract/ranges/snapshots/entities.ts';

/** Why the disks of a whole range cannot be saved now. */
export function rangeCaptureProblem(range: Range): Problem {
  const failed = range.Systems.find(({ State }) => State === 'launch failed');
  return failed && `${failed.Name}: ${captureProblem(failed.State)}`;
}
