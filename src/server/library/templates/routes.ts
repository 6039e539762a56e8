import { ApiError } from '../../../contract/errors.ts';
import * as api from '../../../contract/library/templates/endpoints.ts';
import { deleteProblem, versionDeleteProblem } from '../../../contract/library/templates/entities.ts';
import { abilitiesFrom } from '../../platform/access/document-access.ts';
import { documentOwnerOfTemplate, visibleTemplates } from '../../platform/access/template-access.ts';
import { type Tx, updateRow } from '../../platform/database/database.ts';
import { PUBLIC_ORGANISATION } from '../../platform/database/tables/scenarios.ts';
import type { Feature } from '../../platform/http/routes.ts';
import { presentDocuments } from '../../ranges/documents/present.ts';
import { collectSoon } from '../../ranges/saved-disks/collect.ts';
import { announceLibrary } from '../../ranges/saved-disks/request.ts';
import { handle, type Handler, type RangeServices } from '../../ranges/services.ts';
import { createTemplate } from './create.ts';
import { presentSummary, presentTemplate, presentVersion } from './present.ts';
import { revokeAccess, shareTemplate, sharingJobs } from './sharing.ts';
import { previewUpdate, updateRange } from './update-range.ts';
import { assertNotPinned, lockUses, usesOf } from './uses.ts';
import { lockTemplate, versionsOf } from './versions.ts';

const listTemplates: Handler<typeof api.listTemplates> = async ({ db, now }, { actor }) => {
  // The template of a public scenario is reached through that scenario.
  const rows = await visibleTemplates(db, actor).where('organisationId', '<>', PUBLIC_ORGANISATION).execute();
  const ids = rows.map(({ id }) => id);
  const versions = await versionsOf(db, ids);
  const uses = await usesOf(db, rows, actor.organisationId, now());
  const summaries = rows.map((row) =>
    presentSummary(
      actor,
      row,
      versions.filter(({ templateId }) => templateId === row.id),
      uses(row.id),
    ),
  );
  return { templates: summaries.toSorted((a, b) => b.timestamp - a.timestamp) };
};

async function deleteVersion(tx: Tx, templateId: string, version: number) {
  const all = (await versionsOf(tx, [templateId])).map(presentVersion);
  const chosen = all.find(({ Version }) => Version === version);
  if (!chosen) throw new ApiError('not_found', 'This template has no such version');
  const problem = versionDeleteProblem(chosen, all);
  if (problem) throw new ApiError('wrong_state', problem);
  await tx
    .deleteFrom('templateVersions')
    .where('templateId', '=', templateId)
    .where('version', '=', version)
    .execute();
}

const deleteTemplate: Handler<typeof api.deleteTemplate> = async (services, { actor, template, input }) => {
  await services.db.transaction().execute(async (tx) => {
    const { id, isPublic } = await lockTemplate(tx, template.id);
    if (input.version) {
      await assertNotPinned(tx, template, input.version, services.now());
      return deleteVersion(tx, id, input.version);
    }
    const problem = deleteProblem(isPublic, await lockUses(tx, id, actor.organisationId, services.now()));
    if (problem) throw new ApiError('wrong_state', problem);
    await tx.deleteFrom('templates').where('id', '=', id).execute();
  });
  announceLibrary(services, template);
  await collectSoon(services);
};

export const templates: Feature<RangeServices> = {
  jobs: sharingJobs,
  routes: [
    handle(api.createTemplate, createTemplate),

    handle(api.listTemplates, listTemplates),

    handle(api.getTemplate, async (services, { actor, template }) => ({
      Template: await presentTemplate(services, actor, template),
      ...(await presentDocuments(
        services,
        (await documentOwnerOfTemplate(services.db, template.id)) ?? template.id,
        abilitiesFrom({ canView: true, canEdit: false }),
      )),
    })),

    handle(api.editTemplate, async (services, { template, input: { name, description, locked } }) => {
      await updateRow(services.db, 'templates', template.id, { name, description, locked });
      announceLibrary(services, template);
    }),

    handle(api.deleteTemplate, deleteTemplate),

    handle(api.shareTemplate, shareTemplate),

    handle(api.revokeTemplateAccess, revokeAccess),

    handle(api.previewUpdate, previewUpdate),

    handle(api.updateRange, (services, { actor, range, input }) =>
      updateRange(services, { rangeId: range.id, userId: actor.userId, previewed: input.Version }),
    ),
  ],
};
