import type { System } from '../../../contract/ranges/systems/entities.ts';
import { isTransitional } from '../../../contract/ranges/systems/states.ts';
import { StatusBadge } from '../../ui/StatusBadge.tsx';
import { toneOf } from '../lifecycle/system-tone.ts';

export const SystemStatus = ({
  system: { State, LastChange },
}: {
  system: Pick<System, 'State' | 'LastChange'>;
}) => (
  <StatusBadge tone={toneOf(State)} busy={isTransitional(State)} since={LastChange}>
    {State}
  </StatusBadge>
);
