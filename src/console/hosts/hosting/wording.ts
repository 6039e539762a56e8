import type { DiskPlacement, HostChoices, HostOption } from '../../../contract/hosts/hosting.ts';

const disksInWords: Record<DiskPlacement, string | undefined> = {
  here: undefined,
  'to copy': 'The first launch copies the disks here, which takes some minutes.',
  copying: 'The disks are being copied here. A launch waits for them.',
  rebuilt: 'Rebuilt from stock images.',
};

export function placementInWords({ Capabilities, Problem, Disks, CopyFailure, Cost }: HostOption) {
  if (Problem) return Problem;
  const where = Capabilities.Billed ? 'Billed to your AWS account.' : 'Starts in seconds.';
  const cost = Cost ? `About $${Cost} per hour.` : undefined;
  return [where, cost, Disks && disksInWords[Disks], CopyFailure].filter(Boolean).join(' ');
}

export const isWorthAsking = ({ Hosts, Default }: HostChoices) => Hosts.length > 1 || !Default;
