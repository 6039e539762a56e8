import type { OutputOf } from '../../../contract/endpoint.ts';
import type { getHoldings } from '../../../contract/exercises/events/teams.ts';
import { counted } from '../../../contract/text.ts';

export type Holdings = OutputOf<typeof getHoldings>;

const present = (counts: Record<string, number>) =>
  Object.entries(counts).flatMap(([noun, count]) => (count > 0 ? [counted(count, noun)] : []));

/** For a confirmation: "2 ranges", "1 snapshot". What there is none of is left out. */
export const rangesInWords = ({ Ranges, Snapshots }: Holdings) =>
  present({ range: Ranges, snapshot: Snapshots });

export const scoresInWords = ({ Solves, Rounds, Awards }: Holdings) =>
  present({ solve: Solves, 'passed round': Rounds, award: Awards });
