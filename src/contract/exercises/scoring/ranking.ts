import type { Score } from './entities.ts';

type Ranked = Pick<Score, 'TeamId' | 'Name' | 'Points' | 'Datapoints'>;

const names = new Intl.Collator('en', { numeric: true });

const reachedAt = ({ Datapoints }: Ranked) => Datapoints.at(-1)?.x ?? 0;

/** Most points first, then whoever reached them first, then by name. The server and the scoreboard both sort so. */
export const byRank = (a: Ranked, b: Ranked) =>
  b.Points - a.Points ||
  reachedAt(a) - reachedAt(b) ||
  names.compare(a.Name, b.Name) ||
  names.compare(a.TeamId, b.TeamId);
