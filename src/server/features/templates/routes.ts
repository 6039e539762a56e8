import { ApiError } from '../../../contract/errors.ts';
import * as api from '../../../contract/templates/endpoints.ts';
import { deleteProblem, versionDeleteProblem } from '../../../contract/templates/entities.ts';
import { abilitiesFrom } from '../../access/document-owners.ts';
import { documentOwnerOfTemplate, visibleTemplates } from '../../access/template-access.ts';
import type { Tx } from '../../platform/database/database.ts';
import { PUBLIC_ORGANISATION } from '../../platform/database/tables/scenarios.ts';
import { type Call, type Feature, handle } from '../../platform/http/routes.ts';
import type { Services } from '../../platform/services.ts';
import { announceLibrary } from '../captures/announce.ts';
import { collectSoon } from '../captures/collect.ts';
import { presentDocuments } from '../documents/present.ts';
import { createTemplate } from './create.ts';
import { assertNotPinned } from './pins.ts';
import { presentSummary, presentTemplate, presentVersion } from './present.ts';
import { revokeAccess, shareTemplate, sharingJobs } from './sharing.ts';
import { previewUpdate, updateRange } from './update-range.ts';
import { lockUses, usesOf } from './uses.ts';
import { lockTemplate, versionsOf } from './versions.ts';

async function listTemplates({ db, now }: Services, { actor }: Call<typeof api.listTemplates>) {
  // The template of a public scenario is reached through that scenario.
  const rows = await visibleTemplates(db, actor).where('organisationId', '<>', PUBLIC_ORGANISATION).execute();
  const ids = rows.map(({ id }) => id);
  const versions = await versionsOf(db, ids);
  const uses = await usesOf(db, ids, actor.organisationId, now());
  const summaries = rows.map((row) =>
    presentSummary(
      actor,
      row,
      versions.filter(({ templateId }) => templateId === row.id),
      uses(row.id),
    ),
  );
  return { templates: summaries.toSorted((a, b) => b.timestamp - a.timestamp) };
}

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

async function deleteTemplate(
  services: Services,
  { actor, template, input }: Call<typeof api.deleteTemplate>,
) {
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
  return {};
}

export const templates: Feature = {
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
      await services.db
        .updateTable('templates')
        .set({ name, description, locked })
        .where('id', '=', template.id)
        .execute();
      announceLibrary(services, template);
      return {};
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
