import { ApiError } from '../../../contract/errors.ts';
import type * as api from '../../../contract/exercises/scenarios/endpoints.ts';
import { whyNotDelete } from '../../../contract/exercises/scenarios/entities.ts';
import { dropUnusedPublicTemplates, publishTemplate } from '../../library/templates/public-templates.ts';
import { holdTemplate } from '../../library/templates/versions.ts';
import type { Tx } from '../../platform/database/database.ts';
import type { Job } from '../../platform/database/jobs.ts';
import { PUBLIC_ORGANISATION, type ScenarioRow } from '../../platform/database/tables/scenarios.ts';
import type { Secrets } from '../../platform/secrets.ts';
import { writeExercise } from '../model/exercise.ts';
import { assertPlaybooksKnown, readInjects } from '../model/injects.ts';
import { announcePublicScenario, changeScenario, contentOf, setColumns } from '../model/scenarios.ts';
import { type ExerciseServices, type Handler, job, schedule } from '../services.ts';
import { spreadDisks } from './present.ts';

/** The copy keeps its id from one edition to the next, so that links to it stay good. */
async function writePublicCopy(tx: Tx, secrets: Secrets, original: ScenarioRow) {
  const templateId = original.templateId && (await publishTemplate(tx, original.templateId));
  const row = {
    ...contentOf(original),
    templateId,
    organisationId: PUBLIC_ORGANISATION,
    originalId: original.id,
  };
  return writeExercise(tx, secrets, {
    kind: 'scenario',
    row,
    replaces: 'originalId',
    contents: { copyOf: original.id },
  });
}

async function publicCopyChanged(services: ExerciseServices, copyId: string | undefined) {
  if (copyId) announcePublicScenario(services, copyId);
  await dropUnusedPublicTemplates(services);
}

const copyScenario = job<{ id: string }>('publish-scenario', async (services, { id }) => {
  try {
    const copyId = await changeScenario(services, id, async (tx, scenario) => {
      if (!scenario.publishing) return undefined;
      await setColumns(tx, id, { publishing: false });
      const { Injects } = await readInjects(tx, services.secrets, id);
      await assertPlaybooksKnown(tx, PUBLIC_ORGANISATION, Injects);
      if (scenario.templateId) await spreadDisks(services, tx, scenario.organisationId, scenario.templateId);
      return writePublicCopy(tx, services.secrets, scenario);
    });
    void services.diskCopier.resume();
    await publicCopyChanged(services, copyId);
  } catch (error) {
    // A refusal would be the same next time. Any other failure is tried again.
    if (!(error instanceof ApiError)) throw error;
    if (error.code === 'scenario_not_found') return;
    const failed = { publishing: false, publishingFailure: error.message };
    await changeScenario(services, id, (tx) => setColumns(tx, id, failed));
  }
});

export const publishingJobs: Job<object, ExerciseServices>[] = [
  copyScenario,
  schedule('sweep-public-templates', '17 * * * *', dropUnusedPublicTemplates),
];

async function deletePublicCopy(tx: Tx, originalId: string) {
  const copy = tx.deleteFrom('scenarios').where('originalId', '=', originalId).returning('id');
  return (await copy.executeTakeFirst())?.id;
}

export const publishScenario: Handler<typeof api.publishScenario> = async (services, { input }) => {
  const { id, unpublish } = input;
  const deletedId = await changeScenario(services, id, async (tx, { templateId }) => {
    await setColumns(tx, id, { publishing: !unpublish, publishingFailure: null });
    if (unpublish) return deletePublicCopy(tx, id);
    // Refuses a template that is not ready.
    if (templateId) await holdTemplate(tx, templateId);
    await services.jobs.enqueue(tx, copyScenario, { id });
    return undefined;
  });
  if (unpublish) return publicCopyChanged(services, deletedId);
  services.jobs.wake(copyScenario);
};

export const deleteScenario: Handler<typeof api.deleteScenario> = async (services, { actor, input }) => {
  const deletedId = await changeScenario(services, input.id, async (tx, { id, publishing }) => {
    const copyId = await deletePublicCopy(tx, id);
    const refusal = whyNotDelete(publishing || copyId !== undefined, actor.isOperator);
    if (refusal) throw new ApiError('forbidden', refusal);
    await tx.deleteFrom('scenarios').where('id', '=', id).execute();
    return copyId;
  });
  return publicCopyChanged(services, deletedId);
};
