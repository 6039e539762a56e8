import type { Range } from '../../../contract/ranges/lifecycle/entities.ts';
import type { System } from '../../../contract/ranges/systems/entities.ts';
import { useHost } from '../../hosts/hosting/queries.ts';

export const useSavesAtOnce = ({ Host }: Range) => useHost(Host)?.Capabilities.SavesAtOnce ?? false;

/** What saving does to one system, or to all of a range's. */
export function SavingInWords({ range, system }: { range: Range; system?: System }) {
  if (useSavesAtOnce(range)) {
    return system
      ? `${system.Name} pauses while its disk is saved.`
      : 'All systems pause together while their disks are saved.';
  }
  return system
    ? `${system.Name} runs on, and its disk is saved as a power cut would leave it.`
    : 'The systems run on. Their disks are saved seconds apart, each as a power cut would leave it.';
}
