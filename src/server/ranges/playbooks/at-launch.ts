import type { RangeAbilities } from '../../../contract/access.ts';
import type { System } from '../../../contract/ranges/systems/entities.ts';
import { anyOf, type Tx } from '../../platform/database/database.ts';
import type { LaunchPlaybook } from '../../platform/database/tables/playbooks.ts';
import { openValues, type Secrets } from '../../platform/secrets.ts';
import type { FullSystem } from '../model/systems.ts';
import type { RangeServices } from '../services.ts';
import { catalogOf, playbooksOn } from './catalog.ts';
import { insertJob } from './job-records.ts';

export async function queueLaunchPlaybooks(
  tx: Tx,
  secrets: Secrets,
  systems: { id: string; playbooks?: LaunchPlaybook[] }[],
) {
  for (const { id: systemId, playbooks = [] } of systems)
    for (const playbook of playbooks) await insertJob(tx, secrets, playbook, { systemId, atLaunch: true });
}

export const failedLaunchJobs = ({ playbookJobs }: FullSystem) =>
  playbookJobs.filter(({ status }) => status === 'Failed');

/** Queues again those that failed or never got their turn, unless the system has dropped them since. */
export async function retryLaunchPlaybooks(tx: Tx, secrets: Secrets, systems: FullSystem[]) {
  for (const system of systems) {
    const failed = failedLaunchJobs(system);
    if (failed.length === 0) continue;
    const ids = anyOf(failed.map(({ id }) => id));
    await tx.updateTable('playbookJobs').set({ retried: true }).where('id', '=', ids).execute();
    const playbooks = system.playbooks.filter(({ playbookId }) =>
      failed.some((job) => job.playbookId === playbookId),
    );
    await queueLaunchPlaybooks(tx, secrets, [{ id: system.id, playbooks }]);
  }
}

type Fields = Pick<System, 'Playbooks' | 'LaunchPlaybooks' | 'FailedPlaybook'>;

/** Gives what each of a range's systems tells of playbooks. Their names are for editors alone. */
export async function playbookFieldsOf(
  { db, secrets }: RangeServices,
  organisationId: string,
  { canEdit }: RangeAbilities,
) {
  const offered = canEdit && (await playbooksOn(db, organisationId));
  const catalog = offered ? await catalogOf(db, organisationId).execute() : [];
  return (system: FullSystem): Fields => {
    if (!canEdit || system.adminBox) return { Playbooks: [], LaunchPlaybooks: [] };
    const [failed] = failedLaunchJobs(system);
    return {
      Playbooks: catalog.map(({ id, name }) => ({ PlaybookId: id, Name: name })),
      LaunchPlaybooks: system.playbooks.map(({ playbookId, name, sealedVariables }) => ({
        PlaybookId: playbookId,
        Name: name,
        Variables: openValues(secrets, sealedVariables),
      })),
      FailedPlaybook: failed && { JobId: failed.id, Name: failed.name },
    };
  };
}
