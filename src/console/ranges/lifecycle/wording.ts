export const sizeInWords = (vCpus: number, ramGb: number) =>
  `${vCpus.toLocaleString()} vCPU · ${ramGb.toLocaleString()} GB RAM`;

export function typeLabelOf({ TeamSim, EventId }: { TeamSim: boolean; EventId?: string }) {
  if (TeamSim) return 'Cyber Range Exercise';
  return EventId && 'Event Lab';
}
