import { sql } from 'kysely';
import { toRequest } from '../../../contract/endpoint.ts';
import * as api from '../../../contract/scenarios/endpoints.ts';
import type { PublishingState, Scenario, ScenarioSummary } from '../../../contract/scenarios/entities.ts';
import { abilitiesFrom } from '../../access/document-owners.ts';
import { globalAbilitiesOf } from '../../access/policy.ts';
import { canPublishScenario, isPublicScenario, scenarioNotFound } from '../../access/scenario-access.ts';
import type { Db } from '../../platform/database/database.ts';
import type { EventRow } from '../../platform/database/tables/events.ts';
import { PUBLIC_ORGANISATION } from '../../platform/database/tables/scenarios.ts';
import type { Call } from '../../platform/http/routes.ts';
import type { Services } from '../../platform/services.ts';
import { containersIn } from '../containment/vm-only.ts';
import { presentDocuments } from '../documents/present.ts';
import { readFlags } from '../flags/lists.ts';
import { hostingProblem } from '../hosting/choice.ts';
import { LOCAL_HOST } from '../hosting/names.ts';
import { newestVersion } from '../templates/versions.ts';
import { regionStatuses } from './regions.ts';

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

export async function listScenarios({ db }: Services, { actor }: Call<typeof api.listScenarios>) {
  const rows = await scenarios(db)
    .where('scenarios.organisationId', 'in', [actor.organisationId, PUBLIC_ORGANISATION])
    .orderBy(sql`lower(scenarios.name)`)
    .orderBy('scenarios.id')
    .execute();
  return { Scenarios: rows.map(presentSummary) };
}

async function templateFacts(services: Services, organisationId: string, { templateId, host }: Row) {
  const { blueprint } = (templateId && (await newestVersion(services.db, templateId))) || {};
  if (!blueprint) return { Containers: [] };
  return {
    Containers: host === LOCAL_HOST ? containersIn(blueprint, services.providers.get(host)) : [],
    LaunchProblem: await hostingProblem(services, { organisationId, blueprint }),
  };
}

export async function getScenario(
  services: Services,
  { actor, input }: Call<typeof api.getScenario>,
): Promise<Scenario> {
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
}

/** Takeaways give the solution away, so participants get them with the debrief. */
export const presentOrigin = (event: EventRow, canEdit: boolean, now: Date) => ({
  ScenarioId: (canEdit && event.scenarioId) || undefined,
  ScenarioName: event.scenarioName ?? undefined,
  ParticipantSystemId: event.participantSystem ?? undefined,
  KeyTakeaways: ((canEdit || now > event.closesAt) && event.keyTakeaways) || undefined,
});
