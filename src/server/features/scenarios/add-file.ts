import type { addScenarioFile as endpoint } from '../../../contract/range-files/endpoints.ts';
import type { Call } from '../../platform/http/routes.ts';
import { newId } from '../../platform/ids.ts';
import type { Services } from '../../platform/services.ts';
import { announceLibrary } from '../captures/announce.ts';
import { assertPlaybooksKnown } from '../injects/playbooks.ts';
import { OCI_IMAGE } from '../oci-images/reference.ts';
import { sentFolder } from '../range-files/folder.ts';
import { buildPlan } from '../range-files/launch.ts';
import { isReference } from '../range-files/resolve.ts';
import { insertTemplateOf } from '../templates/from-blueprint.ts';
import { announceScenario } from './change.ts';
import { storeContents } from './folder-contents.ts';
import { readScenarioFolder } from './folder.ts';

const PULLED_ONCE =
  'Every team must get the same image, and a tag can move. Add a system from this reference, save it as a custom image, and name that';

export async function addScenarioFile(services: Services, { actor, input }: Call<typeof endpoint>) {
  const folder = await sentFolder(input, 'scenario');
  const scenario = readScenarioFolder(folder);
  const { plan, settings, flags } = scenario;
  const { provider, built, blueprint } = await buildPlan(services, folder, actor, plan, input.Host);
  const pulled = plan.systems.find(
    ({ image }, index) =>
      isReference(image) &&
      blueprint.systems[index]?.os === image &&
      blueprint.systems[index].imageId === OCI_IMAGE.imageId,
  );
  if (pulled) throw folder.yaml.refusal([[[...pulled.at, 'image'], PULLED_ONCE]]);

  await assertPlaybooksKnown(services.db, actor.organisationId, scenario.injects);

  const { Name: name = settings.name } = input;
  const summary = { Name: name, SystemCount: built.length, TaskCount: flags.length };
  if (input.DryRun) return summary;

  const { organisationId, userId: ownerId } = actor;
  const id = newId('scn');
  const stored = await storeContents(services, scenario);
  await services.db.transaction().execute(async (tx) => {
    for (const { store } of built) await store?.(tx);
    const details = { organisationId, ownerId, host: provider.id, name, description: settings.description };
    const { templateId } = await insertTemplateOf(tx, details, blueprint);
    await tx
      .insertInto('scenarios')
      .values({ ...stored.columns, id, organisationId, name, templateId })
      .execute();
    await stored.put(tx, id);
  });
  announceScenario(services, { id, organisationId });
  announceLibrary(services, { organisationId });
  return { ...summary, ScenarioId: id };
}
