import { sql } from 'kysely';
import { ApiError } from '../../../contract/errors.ts';
import type * as api from '../../../contract/library/templates/endpoints.ts';
import { accessTemplate } from '../../platform/access/template-access.ts';
import { type Tx, updateRow } from '../../platform/database/database.ts';
import type { Call } from '../../platform/http/routes.ts';
import { newId } from '../../platform/ids.ts';
import { copyDocuments } from '../../ranges/documents/change.ts';
import { describeRange } from '../../ranges/model/describe.ts';
import { changeRange } from '../../ranges/model/intent.ts';
import { containMalware, releaseFromMalware } from '../../ranges/model/restrictions.ts';
import { announceLibrary, requestCapture } from '../../ranges/saved-disks/request.ts';
import type { RangeServices } from '../../ranges/services.ts';
import { adoptDetails, lockTemplate } from './versions.ts';

/** For a range that has just been saved as a new version of a template. */
async function containSource(
  tx: Tx,
  { organisationId, id }: { organisationId: string; id: string },
  templateId: string,
) {
  if ((await containMalware(tx, { organisationId, id })).length > 0) await startOffline(tx, templateId);
}

/** For a scenario whose mark or template has changed. Taking the mark off frees the switch, and leaves it off. */
export async function followMalwareMark(tx: Tx, organisationId: string, templateId: string, marked: boolean) {
  // Launches that are reading the template finish first, so that none is missed.
  const template = tx.selectFrom('templates').select('organisationId').where('id', '=', templateId);
  const owner = await template.forNoKeyUpdate().executeTakeFirst();
  if (marked && owner?.organisationId === organisationId) await startOffline(tx, templateId);
  const freed = marked ? [] : await releaseFromMalware(tx, organisationId, templateId);
  return [...freed, ...(await containMalware(tx, { organisationId }))];
}

/** A template's copies and bundles leave the scenario behind, and must start without the Internet all the same. */
const startOffline = (tx: Tx, templateId: string) =>
  tx
    .updateTable('templateVersions')
    .set({ blueprint: sql`blueprint || '{"internet": false}'` })
    .where('templateId', '=', templateId)
    .execute();

type CreateCall = Call<typeof api.createTemplate>;

async function insertTemplate(tx: Tx, id: string, { actor, range, input }: CreateCall) {
  const { name = range.name, description = '', locked = range.locked } = input;
  const { organisationId, host } = range;
  await tx
    .insertInto('templates')
    .values({ id, organisationId, host, name, description, locked, ownerId: actor.userId, lastVersion: 1 })
    .execute();
  return 1;
}

async function nextVersion(tx: Tx, id: string, { range }: CreateCall) {
  const template = await lockTemplate(tx, id);
  if (template.organisationId !== range.organisationId || template.host !== range.host)
    throw ApiError.onField(
      'templateId',
      "A new version must come from the template's own organisation and host",
    );
  if (template.copying) throw ApiError.onField('templateId', 'Template sharing in progress', 'wrong_state');
  const lastVersion = template.lastVersion + 1;
  await updateRow(tx, 'templates', id, { lastVersion });
  return lastVersion;
}

export async function createTemplate(services: RangeServices, call: CreateCall) {
  const { actor, range, input } = call;
  const existing = input.templateId
    ? await accessTemplate(services.db, actor, input.templateId, 'canEdit')
    : undefined;
  const templateId = existing?.id ?? newId('tpl');
  const title = existing ? `Make a new version of ${existing.name}` : `Make the template ${input.name}`;

  let version = 0;
  const started = await changeRange(
    services,
    { rangeId: range.id, userId: actor.userId, title },
    async (change) => {
      const { tx } = change;
      version = await (existing ? nextVersion : insertTemplate)(tx, templateId, call);
      const { captureId, systems } = await requestCapture(change, 'template');
      const blueprint = JSON.stringify(await describeRange(tx, change.range, systems));
      const { name, description, locked } = input;
      const details = existing && JSON.stringify({ name, description, locked });
      await tx
        .insertInto('templateVersions')
        .values({ templateId, version, blueprint, captureId, details })
        .execute();
      await copyDocuments(tx, range.id, captureId);
      // With no disk to save, it is ready at once.
      if (systems.length === 0) await adoptDetails(tx, captureId);
      if (existing) await containSource(tx, range, templateId);
    },
  );
  announceLibrary(services, existing ?? range);
  return { ...started, TemplateId: templateId, Version: version };
}
