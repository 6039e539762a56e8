// Stores the teams of a CTFd export, and their history, in an event that is being made.
import type { Flag } from '../../../../contract/exercises/flags/entities.ts';
import type { Person } from '../../../exercises/model/teams.ts';
import { createAnswerKey } from '../../../exercises/scoring/judge.ts';
import { insertHistory } from '../../../exercises/scoring/record.ts';
import type { Tx } from '../../../platform/database/database.ts';
import { newId } from '../../../platform/ids.ts';
import type { Secrets } from '../../../platform/secrets.ts';
import type { Entrants } from './event.ts';
import type { History } from './history.ts';

/** The answers that teams had so far, of tasks that need them all. */
function partsIn({ attempts }: History, flags: Flag[]) {
  const keys = flags.map((flag) =>
    flag.RequireAll ? createAnswerKey([{ ...flag, Hidden: false }]) : undefined,
  );
  const parts = attempts.flatMap(({ type, task = -1, text, ...attempt }) =>
    type === 'partial' ? (keys[task]?.(text) ?? []).map(({ answer }) => ({ ...attempt, task, answer })) : [],
  );
  return [...new Map(parts.map((part) => [`${part.teamId} ${part.task} ${part.answer}`, part])).values()];
}

interface Past {
  entrants: Entrants;
  history: History;
  /** In the order of the export's challenges. */
  flags: Flag[];
  accounts: ReadonlyMap<string, Person>;
}

export async function storePast(
  tx: Tx,
  secrets: Secrets,
  eventId: string,
  { entrants, history, flags, accounts }: Past,
) {
  const { teams, players } = entrants;
  const userIds = new Map<number | undefined, string | undefined>(
    players.map(({ id, email }) => [id, accounts.get(email)?.id]),
  );
  const by = ({ teamId, player }: { teamId: string; player?: number }) => ({
    teamId,
    userId: userIds.get(player) ?? null,
  });
  const on = ({ task }: { task: number }) => ({ flagId: flags[task]?.FlagId ?? '' });

  await insertHistory(tx, {
    teams: teams.map((team, index) => ({
      ...team,
      eventId,
      number: index + 1,
      nameKey: team.name.toLowerCase(),
    })),
    teamMembers: players.flatMap(({ email, teamId }) => {
      const userId = accounts.get(email)?.id;
      return userId ? { eventId, teamId, userId } : [];
    }),
    solves: history.solves.map((row) => ({ ...by(row), ...on(row), solvedAt: row.at })),
    wrongGuesses: history.attempts
      .filter(({ type }) => type === 'incorrect')
      .map((row) => ({ ...by(row), text: row.text, guessedAt: row.at })),
    foundAnswers: partsIn(history, flags).map((row) => ({
      ...by(row),
      ...on(row),
      sealedAnswer: secrets.seal(row.answer),
      foundAt: row.at,
    })),
    awards: history.awards.map(({ teamId, points, reason, at }) => ({
      id: newId('award'),
      teamId,
      points,
      reason,
      awardedAt: at,
    })),
    // CTFd charged for these with a negative award, which is among those above.
    revealedHints: history.unlocks.map((row) => ({
      ...by(row),
      ...on(row),
      position: row.position,
      cost: 0,
      revealedAt: row.at,
    })),
  });
}
