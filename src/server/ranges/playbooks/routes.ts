import { ApiError } from '../../../contract/errors.ts';
import * as api from '../../../contract/ranges/playbooks/endpoints.ts';
import { PLAYBOOK_LIMITS } from '../../../contract/ranges/playbooks/entities.ts';
import { NOT_ON_ADMIN_BOX } from '../../../contract/ranges/playbooks/states.ts';
import { accessSystem } from '../../platform/access/range-access.ts';
import { type Db, updateRow } from '../../platform/database/database.ts';
import { containing, pageOf } from '../../platform/database/paging.ts';
import type { LaunchPlaybook } from '../../platform/database/tables/playbooks.ts';
import { readArchive } from '../../platform/files/archives.ts';
import { textOf } from '../../platform/files/text.ts';
import type { Feature } from '../../platform/http/routes.ts';
import { sealValues } from '../../platform/secrets.ts';
import { announceRange } from '../model/intent.ts';
import { handle, type Handler, handleRaw, type RangeServices } from '../services.ts';
import {
  assertMayReadCatalog,
  assertPlaybooksOn,
  catalogOf,
  pinPlaybook,
  playbookNotFound,
  presentPlaybook,
} from './catalog.ts';
import { collectPlaybooks } from './contents.ts';
import { endJob, variablesOf } from './job-records.ts';
import { awaitPlaybookJob, presentJob, selectJobs, startPlaybookJob } from './jobs.ts';
import { deletePlaybook, uploadPlaybook } from './manage.ts';
import { ARCHIVE_LIMITS } from './read-playbook.ts';

const jobNotFound = () => new ApiError('not_found', 'could not find playbook job');

const findJob = (db: Db, { vpcId, jobId }: { vpcId: string; jobId: string }) =>
  selectJobs(db)
    .select(['sealedVariables', 'timeLimitSeconds'])
    .where('rangeId', '=', vpcId)
    .where('job.id', '=', jobId)
    .executeTakeFirstOrThrow(jobNotFound);

const getPlaybook: Handler<typeof api.getPlaybook> = async ({ db }, { actor, input }) => {
  await assertMayReadCatalog(db, actor);
  const row = await catalogOf(db, actor.organisationId)
    .select(['entry', 'archive'])
    .where('playbooks.id', '=', input.id)
    .executeTakeFirstOrThrow(playbookNotFound);
  const files = await readArchive(row.archive, ARCHIVE_LIMITS);
  const file = files.find(({ path }) => path === (input.path ?? row.entry));
  if (!file) throw new ApiError('not_found', 'The playbook has no such file');
  return {
    ...presentPlaybook(row),
    Entry: row.entry,
    Paths: files.map(({ path }) => path).toSorted(),
    File: file.size > PLAYBOOK_LIMITS.textBytes ? undefined : textOf(file.content),
  };
};

const saveLaunchPlaybooks: Handler<typeof api.saveLaunchPlaybooks> = async (
  services,
  { range, system, input },
) => {
  const { db } = services;
  await assertPlaybooksOn(db, range.organisationId);
  if (system.adminBox) throw new ApiError('wrong_state', NOT_ON_ADMIN_BOX);
  const row = await db
    .selectFrom('systems')
    .select('playbooks')
    .where('id', '=', system.id)
    .executeTakeFirst();

  const playbooks: LaunchPlaybook[] = [];
  for (const { PlaybookId, Variables } of input.Playbooks) {
    // One that came with a template need not be in this organisation's catalog.
    const kept = row?.playbooks.find(({ playbookId }) => playbookId === PlaybookId);
    const playbook = kept ?? (await pinPlaybook(db, range.organisationId, PlaybookId));
    playbooks.push(
      Variables ? { ...playbook, sealedVariables: sealValues(services.secrets, Variables) } : playbook,
    );
  }
  await updateRow(db, 'systems', system.id, { playbooks: JSON.stringify(playbooks) });
  announceRange(services, range.id);
};

export const playbooks: Feature<RangeServices> = {
  jobs: [collectPlaybooks],
  routes: [
    handle(api.listPlaybooks, async ({ db }, { actor }) => {
      await assertMayReadCatalog(db, actor);
      return { Playbooks: (await catalogOf(db, actor.organisationId).execute()).map(presentPlaybook) };
    }),

    handle(api.getPlaybook, getPlaybook),

    handleRaw(api.uploadPlaybook, uploadPlaybook),

    handle(api.deletePlaybook, deletePlaybook),

    handle(api.saveLaunchPlaybooks, saveLaunchPlaybooks),

    handle(api.runPlaybook, async (services, { actor, range, input }) => ({
      JobId: await startPlaybookJob(services, {
        rangeId: range.id,
        systemId: input.instanceId,
        playbookId: input.id,
        variables: input.Variables,
        timeLimitSeconds: input.TimeLimit,
        userId: actor.userId,
      }),
    })),

    handle(api.listPlaybookJobs, async ({ db }, { range, abilities, input }) => {
      const system = await accessSystem(db, range.id, abilities, input.instanceId);
      const jobs = selectJobs(db)
        .where('systemId', '=', system.id)
        .where('job.name', 'ilike', containing(input.search))
        .orderBy('job.position', 'desc');
      const { rows, pagination } = await pageOf(jobs, input);
      return { Jobs: rows.map(presentJob), pagination };
    }),

    handle(api.getPlaybookJob, async (services, { input }) => {
      const { id } = await findJob(services.db, input);
      const job = await services.traffic.withPatience(input.wait * 1000, (signal) =>
        awaitPlaybookJob(services, id, signal),
      );
      if (!job) throw jobNotFound();
      return job;
    }),

    handle(api.cancelPlaybookJob, async (services, { actor, range, input }) => {
      const { id } = await findJob(services.db, input);
      if (!(await endJob(services, { rangeId: range.id, id }, `Cancelled by ${actor.name || actor.email}`)))
        throw new ApiError('wrong_state', 'The run has already ended');
      services.reconciler.nudge(range.id);
    }),

    handle(api.repeatPlaybookJob, async (services, { actor, range, input }) => {
      const job = await findJob(services.db, input);
      const { systemId, playbookId, timeLimitSeconds } = job;
      const same = { systemId, playbookId, timeLimitSeconds, variables: variablesOf(services.secrets, job) };
      return {
        JobId: await startPlaybookJob(services, { ...same, rangeId: range.id, userId: actor.userId }),
      };
    }),
  ],
};
