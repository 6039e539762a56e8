import { ApiError } from '../../../contract/errors.ts';
import { launchProblem, type TemplateState } from '../../../contract/library/templates/entities.ts';
import { templateNotFound } from '../../platform/access/template-access.ts';
import { anyOf, type Db, selectRow, type Tx, updateRow } from '../../platform/database/database.ts';
import type { TemplateRow } from '../../platform/database/tables/captures.ts';
import { CAPTURE_BYTES } from '../../ranges/saved-disks/storage.ts';

const versions = (db: Db) =>
  db
    .selectFrom('templateVersions')
    .innerJoin('captures', 'captures.id', 'templateVersions.captureId')
    .select(['templateId', 'version', 'captureId', 'status', 'failure', 'createdAt', CAPTURE_BYTES])
    .orderBy('version', 'desc');

/** Newest first. */
export const versionsOf = (db: Db, templateIds: string[]) =>
  versions(db).where('templateId', '=', anyOf(templateIds)).execute();

export type Version = Awaited<ReturnType<typeof versionsOf>>[number];

const readyVersions = (db: Db, templateId: string) =>
  versions(db)
    .select('blueprint')
    .where('templateId', '=', templateId)
    .where('status', '=', 'ready')
    .limit(1);

/** The newest that can be launched, with its blueprint. */
export const newestVersion = (db: Db, templateId: string) => readyVersions(db, templateId).executeTakeFirst();

/** A template stays ready while a new version of it is being made, and if that fails. */
export function stateOf(template: TemplateRow, all: Version[]): { state: TemplateState; failure?: string } {
  if (template.copying) return { state: 'copying' };
  if (all.some(({ status }) => status === 'ready')) return { state: 'ready' };
  if (all.some(({ status }) => status === 'pending')) return { state: 'pending' };
  return { state: 'failed', failure: all[0]?.failure ?? template.copyFailure ?? undefined };
}

/** Changes to a template take turns on its row, and wait for the launches that are reading it. */
export async function lockTemplate(tx: Tx, templateId: string) {
  return selectRow(tx, 'templates', templateId).forNoKeyUpdate().executeTakeFirstOrThrow(templateNotFound);
}

/** Call when a capture becomes ready. A version that was given a name, a description or a lock now passes it on. */
export async function adoptDetails(tx: Tx, captureId: string) {
  const version = await tx
    .selectFrom('templateVersions')
    .select(['templateId as id', 'details'])
    .where('captureId', '=', captureId)
    .executeTakeFirst();
  if (version?.details && Object.keys(version.details).length > 0)
    await updateRow(tx, 'templates', version.id, version.details);
}

/** A template with the given version, or else its newest. Neither can be deleted until the transaction ends. */
export async function holdTemplate(db: Db, templateId: string, version?: number | null) {
  const template = await selectRow(db, 'templates', templateId)
    .forShare()
    .executeTakeFirstOrThrow(templateNotFound);
  const ready = readyVersions(db, templateId);
  const found = await (version ? ready.where('version', '=', version) : ready).executeTakeFirst();
  if (found) return { template, ...found, blueprint: { ...found.blueprint, locked: template.locked } };
  if (version) throw new ApiError('not_found', 'This template has no such version');

  const { state } = stateOf(template, await versionsOf(db, [templateId]));
  throw new ApiError(
    'wrong_state',
    launchProblem(state) ?? 'This template has only just become ready. Try again',
  );
}

export type HeldTemplate = Awaited<ReturnType<typeof holdTemplate>>;

export async function deleteTemplatesOn(tx: Tx, organisationId: string, hosts: string[]) {
  await tx
    .deleteFrom('templates')
    .where('organisationId', '=', organisationId)
    .where('host', '=', anyOf(hosts))
    .execute();
}
