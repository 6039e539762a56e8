import type { System } from '../../../contract/ranges/systems/entities.ts';
import { Notice } from '../../ui/Notice.tsx';

export const UnreachableNotice = ({ system: { Name, State, HasScreen } }: { system: System }) =>
  State === 'unreachable' && (
    <Notice tone="warning" title={`${Name} is on, but has not answered since it started`}>
      {HasScreen
        ? 'Open its screen to see whether it has booted, and whether it takes its address by DHCP.'
        : 'Its SSH server or its network may have been turned off. A revert brings back an earlier disk.'}
    </Notice>
  );
