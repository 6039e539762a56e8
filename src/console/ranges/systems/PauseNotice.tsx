import type { System } from '../../../contract/ranges/systems/entities.ts';
import { Notice } from '../../ui/Notice.tsx';

export const PauseNotice = ({ system }: { system: System }) =>
  system.State === 'paused' && (
    <Notice tone="warning" title={`${system.Name} is paused, because it was filling the host's disk`}>
      It goes on by itself once the host has room. To make room yourself, reboot it, which ends what was
      writing and keeps its files, and then delete the files that you do not need.
    </Notice>
  );
