import { ApiError } from '../../../contract/errors.ts';
import type * as api from '../../../contract/templates/endpoints.ts';
import { accessTemplate } from '../../access/template-access.ts';
import type { Tx } from '../../platform/database/database.ts';
import type { Call } from '../../platform/http/routes.ts';
import { newId } from '../../platform/ids.ts';
import type { Services } from '../../platform/services.ts';
import { announceLibrary } from '../captures/announce.ts';
import { requestCapture } from '../captures/request.ts';
import { containSource } from '../containment/malware.ts';
import { copyDocuments } from '../documents/copy.ts';
import { describeRange } from '../ranges/describe.ts';
import { changeRange } from '../ranges/intent.ts';
import { adoptDetails, lockTemplate } from './versions.ts';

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
  await tx.updateTable('templates').set({ lastVersion }).where('id', '=', id).execute();
  return lastVersion;
}

export async function createTemplate(services: Services, call: CreateCall) {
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
