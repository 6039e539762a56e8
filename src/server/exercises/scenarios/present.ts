import { sql } from 'kysely';
import { toRequest } from '../../../contract/endpoint.ts';
import * as api from '../../../contract/exercises/scenarios/endpoints.ts';
import type {
  PublishingState,
  Scenario,
  ScenarioSummary,
} from '../../../contract/exercises/scenarios/entities.ts';
import { hostsFor, hostsToCopyTo, presentHost } from '../../hosts/registry/hosts.ts';
import { holdTemplate, newestVersion } from '../../library/templates/versions.ts';
import { abilitiesFrom } from '../../platform/access/document-access.ts';
import { globalAbilitiesOf } from '../../platform/access/policy.ts';
import {
  canPublishScenario,
  isPublicScenario,
  scenarioNotFound,
} from '../../platform/access/scenario-access.ts';
import type { Db, Tx } from '../../platform/database/database.ts';
import type { EventRow } from '../../platform/database/tables/events.ts';
import { PUBLIC_ORGANISATION } from '../../platform/database/tables/scenarios.ts';
import { presentDocuments } from '../../ranges/documents/present.ts';
import { hostingProblem } from '../../ranges/launch/choice.ts';
import { diskIdsOf, placeOn } from '../../ranges/launch/placement.ts';
import { containersIn } from '../../ranges/model/restrictions.ts';
import { readFlags } from '../model/flags.ts';
import type { ExerciseServices, Handler } from '../services.ts';

/** The publisher's other regions get the disks at once. Other accounts get them at their first launch. */
export async function spreadDisks(
  services: ExerciseServices,
  tx: Tx,
  organisationId: string,
  templateId: string,
) {
  const { template, blueprint } = await holdTemplate(tx, templateId);
  for (const host of await hostsToCopyTo(services, tx, template.host, organisationId))
    await services.diskCopier.want(tx, diskIdsOf(blueprint), host);
}

interface Edition {
  state: Scenario['Status'];
  /** Of the edition that is public, or is about to be. One without a template runs anywhere. */
  templateId: string | null;
}

/** As one organisation finds them. A region that would have to do without the disks does not count. */
async function regionStatuses(
  services: ExerciseServices,
  organisationId: string,
  { state, templateId }: Edition,
) {
  const version = templateId ? await newestVersion(services.db, templateId) : undefined;
  const statuses: Scenario['PublishingStatus'] = [];
  let failure: string | undefined;

  for (const { provider } of await hostsFor(services, organisationId)) {
    const { Id: Region, Name } = presentHost(provider);
    const placed = version && (await placeOn(services, services.db, version.blueprint, provider));
    const { disks, copyFailure } = placed ?? {};
    if (state === 'published' && copyFailure) failure = `${Region}: ${copyFailure}`;

    if (state === 'not published' || placed?.problem || disks === 'rebuilt')
      statuses.push({ Region, Name, Status: 'not published' });
    else if (state === 'publishing' || disks === 'copying')
      statuses.push({ Region, Name, Status: 'copying' });
    else statuses.push({ Region, Name, Status: copyFailure ? 'not published' : 'done' });
  }
  return { statuses, failure };
}

const scenarios = (db: Db) =>
  db
    .selectFrom('scenarios')
    .leftJoin('templates', 'templates.id', 'scenarios.templateId')
    .leftJoin('scenarios as copy', 'copy.originalId', 'scenarios.id')
    .selectAll('scenarios')
    .select([
      'templates.name as templateName',
      'templates.host',
      'copy.id as copyId',
      'copy.templateId as publishedTemplateId',
      sql<number>`(select count(*)::int from flags where list_id = scenarios.id)`.as('taskCount'),
      sql<number>`(select coalesce(sum(value), 0)::int from flags where list_id = scenarios.id)`.as('points'),
    ]);

type Row = Awaited<ReturnType<ReturnType<typeof scenarios>['executeTakeFirstOrThrow']>>;

function statusOf(row: Row): PublishingState {
  if (row.publishing) return 'publishing';
  return row.copyId || isPublicScenario(row) ? 'published' : 'not published';
}

const presentSummary = (row: Row): ScenarioSummary => ({
  ScenarioId: row.id,
  CustomerId: row.organisationId,
  IsPublicScenario: isPublicScenario(row),
  IsReadyScenario: row.folder !== null,
  Name: row.name,
  Description: row.description,
  Image: row.imageId ? toRequest(api.getScenarioImage, { id: row.id, v: row.imageId }).url : undefined,
  ScenarioType: row.type,
  Difficulty: row.difficulty,
  KeyTakeaways: row.keyTakeaways,
  ContainsMalware: row.containsMalware,
  Status: statusOf(row),
  TaskCount: row.taskCount,
  Points: row.points,
});

export const listScenarios: Handler<typeof api.listScenarios> = async ({ db }, { actor }) => {
  const rows = await scenarios(db)
    .where('scenarios.organisationId', 'in', [actor.organisationId, PUBLIC_ORGANISATION])
    .orderBy(sql`lower(scenarios.name)`)
    .orderBy('scenarios.id')
    .execute();
  return { Scenarios: rows.map(presentSummary) };
};

async function templateFacts(services: ExerciseServices, organisationId: string, { templateId, host }: Row) {
  const { blueprint } = (templateId && (await newestVersion(services.db, templateId))) || {};
  if (!blueprint) return { Containers: [] };
  return {
    Containers: containersIn(blueprint, services.providers.get(host ?? '')),
    LaunchProblem: await hostingProblem(services, { organisationId, blueprint }),
  };
}

export const getScenario: Handler<typeof api.getScenario> = async (services, { actor, input }) => {
  const { db, secrets } = services;
  const row = await scenarios(db)
    .where('scenarios.id', '=', input.id)
    .executeTakeFirstOrThrow(scenarioNotFound);
  const canEdit = !isPublicScenario(row);
  const regions = await regionStatuses(services, actor.organisationId, {
    state: statusOf(row),
    templateId: row.copyId && !row.publishing ? row.publishedTemplateId : row.templateId,
  });
  return {
    ...presentSummary(row),
    TemplateId: row.templateId ?? undefined,
    TemplateName: row.templateName ?? undefined,
    ParticipantSystemId: row.participantSystem ?? undefined,
    ...(await templateFacts(services, actor.organisationId, row)),
    SuggestedLabIds: row.suggestedLabs.map(({ id }) => id),
    SuggestedLabs: row.suggestedLabs,
    PublicScenarioId: row.copyId ?? undefined,
    PublishingStatus: regions.statuses,
    PublishingFailure: row.publishingFailure ?? regions.failure,
    IsPublishScenarioPermissions: canPublishScenario(actor, row),
    ...(await readFlags(db, secrets, row.id)),
    ...(await presentDocuments(services, row.id, abilitiesFrom({ canView: true, canEdit }))),
    abilities: { canEdit, canCreateDynamicFlags: globalAbilitiesOf(actor).canCreateDynamicFlags },
  };
};

/** Takeaways give the solution away, so participants get them with the debrief. */
export const presentOrigin = (event: EventRow, canEdit: boolean, now: Date) => ({
  ScenarioId: (canEdit && event.scenarioId) || undefined,
  ScenarioName: event.scenarioName ?? undefined,
  ParticipantSystemId: event.participantSystem ?? undefined,
  KeyTakeaways: ((canEdit || now > event.closesAt) && event.keyTakeaways) || undefined,
});
