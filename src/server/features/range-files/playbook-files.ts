// The files of a stored playbook, as a range file writes and compares them.
import { isDeepStrictEqual } from 'node:util';
import type { Db } from '../../platform/database/database.ts';
import type { LaunchPlaybook } from '../../platform/database/tables/playbooks.ts';
import { readArchive } from '../../platform/files/archives.ts';
import { ARCHIVE_LIMITS } from '../playbooks/read-playbook.ts';

export async function filesOfPlaybook(db: Db, { contentId }: LaunchPlaybook) {
  const { entry, archive } = await db
    .selectFrom('playbookContents')
    .select(['entry', 'archive'])
    .where('id', '=', contentId)
    .executeTakeFirstOrThrow();
  const files = await readArchive(archive, ARCHIVE_LIMITS);
  return { entry, files: files.toSorted((a, b) => (a.path < b.path ? -1 : 1)) };
}

/** An upload keeps the order of its archive, so the same files may have been stored under another id. */
export async function sameContentAmong(db: Db, playbook: LaunchPlaybook, others: LaunchPlaybook[]) {
  const same = others.find(({ contentId }) => contentId === playbook.contentId);
  if (same || others.length === 0) return same;
  const wanted = await filesOfPlaybook(db, playbook);
  for (const other of others) if (isDeepStrictEqual(await filesOfPlaybook(db, other), wanted)) return other;
  return undefined;
}
