// What the teams of a CTFd export did, each deed with its own time.
import { MAX_ANSWER_LENGTH } from '../../../../contract/exercises/flags/entities.ts';
import type { Findings } from '../findings.ts';
import { cleanedTo } from '../values.ts';
import { byChallenge } from './challenges.ts';
import type { Entrants } from './event.ts';
import type { CtfdTables } from './tables.ts';

type Deed = CtfdTables['solves'][number];

/** `task` is a challenge's place in the export, and `player` an account's id there. */
export function historyIn(tables: CtfdTables, { teamIdOf }: Entrants, findings: Findings) {
  const tasks = new Map<unknown, number>(tables.challenges.map(({ id }, index) => [id, index]));
  const lost = new Map<string, number>();
  function lose(what: string): [] {
    lost.set(what, (lost.get(what) ?? 0) + 1);
    return [];
  }
  function doer(deed: Deed) {
    const teamId = teamIdOf(deed);
    return teamId === undefined ? undefined : { teamId, player: deed.user_id ?? undefined };
  }
  const seen = new Set<string>();
  const isFirst = (...parts: (string | number)[]) => seen.size < seen.add(parts.join(' ')).size;

  const dates = new Map(tables.submissions.map(({ id, date }) => [id, date]));
  const solves = tables.solves
    .flatMap((solve, index) => {
      const [who, task, at] = [doer(solve), tasks.get(solve.challenge_id), dates.get(solve.id)];
      if (!at)
        findings.fault(
          `db/solves.json: row ${index + 1}: id`,
          'No submission has this id, so the solve has no date',
        );
      return who && at && task !== undefined
        ? { ...who, task, at, id: solve.id }
        : lose('solves of no team or challenge');
    })
    .toSorted((a, b) => a.at.getTime() - b.at.getTime() || a.id - b.id)
    .flatMap((solve) => (isFirst('solve', solve.teamId, solve.task) ? solve : lose('repeated solves')));

  const attempts = tables.submissions.flatMap((submission) => {
    const { type, provided, date: at } = submission;
    if (type === 'correct') return [];
    if (type !== 'incorrect' && type !== 'partial')
      return lose('submissions that CTFd discarded or did not judge');
    const [who, task] = [doer(submission), tasks.get(submission.challenge_id)];
    return who
      ? { ...who, type, task, at, text: cleanedTo(provided, MAX_ANSWER_LENGTH) }
      : lose('submissions of no team');
  });

  const awards = tables.awards.flatMap((award) => {
    const reason = cleanedTo([award.name, award.description].filter(Boolean).join(': '), 200) || 'Award';
    const who = doer(award);
    return who ? { ...who, points: award.value ?? 0, reason, at: award.date } : lose('awards of no team');
  });

  const hints = new Map<unknown, { task?: number; position: number }>();
  for (const [challengeId, own] of byChallenge(tables.hints.filter(({ content }) => content)))
    for (const [position, { id }] of own.entries()) hints.set(id, { task: tasks.get(challengeId), position });
  const unlocks = tables.unlocks.flatMap((unlock) => {
    const { task, position = 0 } = (unlock.type === 'hints' && hints.get(unlock.target)) || {};
    const who = doer(unlock);
    if (!who || task === undefined) return lose('unlocks of no team or hint');
    return isFirst('hint', who.teamId, task, position) ? { ...who, task, position, at: unlock.date } : [];
  });

  for (const [what, count] of lost) findings.note('Left out of the history', `${what} (${count})`);
  findings.refuseIfFaulty();
  return { solves, attempts, awards, unlocks };
}

export type History = ReturnType<typeof historyIn>;
