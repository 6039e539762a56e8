// A dynamic flag is planted in a team's range, and a check looks at one. Without a template neither could ever score.
import { ApiError, rejectProblems } from '../../../contract/errors.ts';
import type { FlagInput } from '../../../contract/flags/entities.ts';
import type { Db } from '../../platform/database/database.ts';

const ADVICE = 'needs a range for each team. Choose a template in Settings first';

/** For an event without a template. */
export const assertNeedNoRanges = (flags: FlagInput[]) =>
  rejectProblems(
    Object.fromEntries(
      flags.flatMap(({ DynamicConfig, Check }, index) => [
        [`flags.${index}.DynamicConfig.System`, DynamicConfig && `A dynamic flag ${ADVICE}`] as const,
        [`flags.${index}.Check.System`, Check && `A check ${ADVICE}`] as const,
      ]),
    ),
    'wrong_state',
  );

export async function assertCanDropTemplate(db: Db, listId: string) {
  const flag = await db
    .selectFrom('flags')
    .select('name')
    .where('listId', '=', listId)
    .where((row) => row.or([row('sealedDynamicConfig', 'is not', null), row('sealedCheck', 'is not', null)]))
    .orderBy('position')
    .executeTakeFirst();
  if (!flag) return;
  const message = `${flag.name} needs a range for each team. Delete it, or give it a fixed answer, first`;
  throw ApiError.onField('templateId', message, 'conflict');
}
