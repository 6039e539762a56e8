import { sql } from 'kysely';
import { ApiError } from '../../../contract/errors.ts';
import type * as api from '../../../contract/library/templates/endpoints.ts';
import { anyOf, type Db, selectRow, type Tx, updateRow } from '../../platform/database/database.ts';
import type { Job } from '../../platform/database/jobs.ts';
import type { TemplateRow } from '../../platform/database/tables/captures.ts';
import { newId } from '../../platform/ids.ts';
import { copyDocuments } from '../../ranges/documents/change.ts';
import { collectSoon } from '../../ranges/saved-disks/collect.ts';
import { announceLibrary, copyTemplateCapture } from '../../ranges/saved-disks/request.ts';
import { storageProblem } from '../../ranges/saved-disks/storage.ts';
import { type Handler, job, type RangeServices, schedule } from '../../ranges/services.ts';
import { sendDisks } from './shared-disks.ts';
import { assertNotPinned, lockUses } from './uses.ts';
import { type HeldTemplate, holdTemplate, lockTemplate, newestVersion, versionsOf } from './versions.ts';

/** A copy's later versions are its owner's own. */
const GIVEN_VERSION = 1;

/** Any manager can make an account for any address, so a copy waits until the address's owner has taken it up. */
const dueShares = (db: Db) =>
  db
    .selectFrom('templateShares')
    .innerJoin('users', 'users.email', 'templateShares.email')
    .where('delivered', '=', false)
    .where('isPending', '=', false)
    .where('isEmailUnproven', '=', false);

/** Makes an empty copy, in the copying state, for each address of a template that has an account by now. */
async function openCopies(tx: Tx, { id: templateId, host, name, description, locked }: TemplateRow) {
  const recipients = await dueShares(tx)
    .innerJoin('memberships', 'memberships.userId', 'users.id')
    .select(['users.email', 'userId', 'organisationId'])
    .where('templateId', '=', templateId)
    .execute();

  for (const { email, userId: ownerId, organisationId } of recipients) {
    const id = newId('tpl');
    await tx
      .insertInto('templates')
      .values({ id, organisationId, ownerId, host, name, description, locked, copying: true })
      .execute();
    await tx
      .updateTable('templateShares')
      .set({ delivered: true, copyId: id })
      .where('templateId', '=', templateId)
      .where('email', '=', email)
      .execute();
  }
  return recipients;
}

/** Gives what the copy's row becomes, or nothing while its disks are on their way. */
async function fillCopy(services: RangeServices, tx: Tx, copy: TemplateRow, sourceId: string | null) {
  const source = sourceId && (await newestVersion(tx, sourceId));
  if (!source) return { copyFailure: 'The template was deleted before it could be copied' };
  const { organisationId } = copy;
  const full = await storageProblem(tx, organisationId, source.bytes);
  if (full) return { copyFailure: full };
  const sent = await sendDisks(services, tx, copy, source.blueprint);
  if (sent.waiting) return undefined;
  if (sent.failure) return { copyFailure: sent.failure };

  const captureId = await copyTemplateCapture(tx, organisationId, source.captureId);
  const blueprint = JSON.stringify(source.blueprint);
  await tx
    .insertInto('templateVersions')
    .values({ templateId: copy.id, version: GIVEN_VERSION, blueprint, captureId })
    .execute();
  await copyDocuments(tx, source.captureId, captureId);
  return { copyFailure: null, host: sent.host };
}

async function fillCopies(services: RangeServices): Promise<void> {
  const { db } = services;
  const waiting = await db
    .selectFrom('templates')
    .leftJoin('templateShares', 'templateShares.copyId', 'templates.id')
    .select(['id', 'organisationId', 'templateId as sourceId'])
    .where('copying', '=', true)
    .execute();

  let disksAwaited = false;
  for (const { id, sourceId, ...audience } of waiting) {
    let sources: { organisationId: string }[] = [];
    await db.transaction().execute(async (tx) => {
      // The source first, as a revocation takes them.
      sources = await tx
        .selectFrom('templates')
        .select('organisationId')
        .where('id', '=', sourceId)
        .forShare()
        .execute();
      const copy = await selectRow(tx, 'templates', id).forNoKeyUpdate().executeTakeFirst();
      if (!copy?.copying) return;
      const outcome = await fillCopy(services, tx, copy, sourceId);
      disksAwaited ||= !outcome;
      if (!outcome) return;
      await updateRow(tx, 'templates', id, { ...outcome, copying: false, lastVersion: GIVEN_VERSION });
    });
    for (const each of [audience, ...sources]) announceLibrary(services, each);
  }
  // Copying AMIs can take longer than a job may. Should this be lost, the schedule comes back to it.
  if (disksAwaited)
    fillAfterDisks(services).catch((error: unknown) =>
      services.log.warn({ err: error }, 'Sharing has to wait'),
    );
}

async function fillAfterDisks({ db, diskCopier, jobs }: RangeServices) {
  if (!(await diskCopier.resume())) return;
  await jobs.enqueue(db, copyTemplates, {});
  jobs.wake(copyTemplates);
}

/** An address may get its account long after a template was shared with it. */
export async function deliverShares(services: RangeServices) {
  const { db } = services;
  const due = await dueShares(db).select('templateId').distinct().execute();
  for (const { templateId } of due)
    await db.transaction().execute(async (tx) => openCopies(tx, await lockTemplate(tx, templateId)));
  await fillCopies(services);
}

const copyTemplates = job('copy-templates', fillCopies);

export const sharingJobs: Job<object, RangeServices>[] = [
  copyTemplates,
  schedule('deliver-templates', '*/5 * * * *', deliverShares),
];

/** A copy that failed is given up, so that sharing makes another. A cause that can be seen now refuses at once. */
async function giveUpFailedCopies(tx: Tx, source: HeldTemplate, emails: string[]) {
  const failed = await tx
    .selectFrom('templateShares')
    .innerJoin('templates', 'templates.id', 'copyId')
    .select(['id', 'email', 'organisationId'])
    .where('templateId', '=', source.template.id)
    .where('email', '=', anyOf(emails))
    .where('copyFailure', 'is not', null)
    .execute();
  for (const { id, email, organisationId } of failed) {
    if (await storageProblem(tx, organisationId, source.bytes))
      throw ApiError.onField(
        'emails',
        `The organisation of ${email} still has no room for a copy`,
        'conflict',
      );
    await tx.updateTable('templateShares').set({ copyId: null }).where('copyId', '=', id).execute();
    // Its owner may have made versions of their own, or chosen it for an event or a scenario.
    await sql`
      delete from templates where id = ${id}
        and not exists (select from template_versions where template_id = ${id})
        and not exists (select from events where template_id = ${id})
        and not exists (select from scenarios where template_id = ${id})
    `.execute(tx);
  }
}

/** Gives the addresses that are due a copy from now on. One whose owner deleted it is given once more. */
async function addShares(tx: Tx, source: HeldTemplate, emails: string[]) {
  await giveUpFailedCopies(tx, source, emails);
  const added = await tx
    .insertInto('templateShares')
    .values(emails.map((email) => ({ templateId: source.template.id, email })))
    .onConflict((conflict) =>
      conflict
        .columns(['templateId', 'email'])
        .doUpdateSet({ delivered: false })
        .where('templateShares.copyId', 'is', null)
        .where('templateShares.delivered', '=', true),
    )
    .returning('email')
    .execute();
  return added.map(({ email }) => email);
}

/** The answer is the same whether or not an address has an account. */
export const shareTemplate: Handler<typeof api.shareTemplate> = async (
  services,
  { template: { id }, input },
) => {
  const { shared, isPublic } = input;
  const emails = [...new Set(input.emails)];
  const { template, recipients, added } = await services.db.transaction().execute(async (tx) => {
    const locked = await lockTemplate(tx, id);
    if (isPublic) await holdTemplate(tx, id);
    await updateRow(tx, 'templates', id, { shared: shared ?? locked.shared, isPublic });
    if (emails.length === 0) return { template: locked, recipients: [], added: emails };

    const due = await addShares(tx, await holdTemplate(tx, id), emails);
    await services.jobs.enqueue(tx, copyTemplates, {});
    return { template: locked, recipients: await openCopies(tx, locked), added: due };
  });
  services.jobs.wake(copyTemplates);
  for (const each of [{ ...template, isPublic: template.isPublic || isPublic }, ...recipients])
    announceLibrary(services, each);
  return { AlreadyShared: emails.filter((email) => !added.includes(email)) };
};

/** Removes the version that was given. The copy goes with it, unless its owner has added versions. */
async function takeBack(tx: Tx, copyId: string, { organisationId }: TemplateRow, now: Date) {
  const uses = await lockUses(tx, copyId, organisationId, now);
  const copy = await lockTemplate(tx, copyId);
  const own = (await versionsOf(tx, [copyId])).filter(
    ({ version, status }) => version !== GIVEN_VERSION && status !== 'failed',
  );
  if (uses.length > 0 && !own.some(({ status }) => status === 'ready'))
    throw new ApiError(
      'conflict',
      `Their copy is used by ${uses[0]}. It can be revoked once nothing uses it`,
    );
  await assertNotPinned(tx, { ...copy, organisationId }, GIVEN_VERSION, now);

  if (own.length === 0) await tx.deleteFrom('templates').where('id', '=', copyId).execute();
  else
    await tx
      .deleteFrom('templateVersions')
      .where((row) => row.and({ templateId: copyId, version: GIVEN_VERSION }))
      .execute();
  return copy;
}

export const revokeAccess: Handler<typeof api.revokeTemplateAccess> = async (
  services,
  { template, input },
) => {
  const copy = await services.db.transaction().execute(async (tx) => {
    await lockTemplate(tx, template.id);
    const share = await tx
      .deleteFrom('templateShares')
      .where('templateId', '=', template.id)
      .where('email', '=', input.email)
      .returning('copyId')
      .executeTakeFirstOrThrow(
        () => new ApiError('not_found', 'The template is not shared with that address'),
      );
    return share.copyId ? takeBack(tx, share.copyId, template, services.now()) : undefined;
  });
  announceLibrary(services, template);
  if (copy) announceLibrary(services, copy);
  await collectSoon(services);
};
