import { z } from 'zod';
import type { Problem } from '../../fields.ts';
import { ownedDocuments } from '../../ranges/documents/entities.ts';
import { flagList } from '../flags/entities.ts';

export const scenarioType = z.enum(['offensive', 'defensive'], 'The type must be offensive or defensive');
export type ScenarioType = z.infer<typeof scenarioType>;

export const difficulty = z.enum(
  ['beginner', 'intermediate', 'advanced'],
  'The difficulty must be beginner, intermediate or advanced',
);
export type Difficulty = z.infer<typeof difficulty>;

export const keyTakeaways = z
  .string()
  .trim()
  .max(4000, 'Key takeaways can have at most 4,000 characters')
  .describe('One on each line');

/** Authors often type the bullets themselves. */
export const takeawayLines = (text: string) =>
  text
    .split('\n')
    .map((line) => line.replace(/^\s*[-*•]\s+/, '').trim())
    .filter(Boolean);

const publishing = z.enum(['not published', 'publishing', 'published']);
export type PublishingState = z.infer<typeof publishing>;

export const scenarioSummary = z.object({
  ScenarioId: z.string(),
  CustomerId: z.string().describe('Its organisation, or `public`'),
  IsPublicScenario: z.boolean().describe('Every organisation has it, and nobody can change it'),
  IsReadyScenario: z.boolean().describe('It is a public one that came with the product'),
  Name: z.string(),
  Description: z.string(),
  Image: z.string().optional().describe("The picture's address"),
  ScenarioType: scenarioType,
  Difficulty: difficulty,
  KeyTakeaways: keyTakeaways,
  ContainsMalware: z.boolean(),
  Status: publishing,
  TaskCount: z.number(),
  Points: z.number().describe('Of all its tasks'),
});
export type ScenarioSummary = z.infer<typeof scenarioSummary>;

const suggestedLab = z.object({ id: z.string(), title: z.string() });
export type SuggestedLab = z.infer<typeof suggestedLab>;

export const scenario = scenarioSummary.extend({
  TemplateId: z.string().optional(),
  TemplateName: z.string().optional(),
  ParticipantSystemId: z.string().optional().describe('The address of an Attacker system of the template'),
  Containers: z
    .array(z.string())
    .describe("The names of the template's systems that share the host's kernel"),
  LaunchProblem: z.string().optional().describe("Why none of the organisation's hosts can run its template"),
  SuggestedLabIds: z.array(z.string()),
  SuggestedLabs: z.array(suggestedLab).describe('The same, with their titles as they were saved'),
  PublicScenarioId: z.string().optional().describe('Its public copy'),
  PublishingStatus: z.array(
    z.object({ Region: z.string(), Name: z.string(), Status: z.enum(['not published', 'copying', 'done']) }),
  ),
  PublishingFailure: z.string().optional().describe('Why the last attempt to publish it failed'),
  IsPublishScenarioPermissions: z.boolean(),
  ...flagList.shape,
  ...ownedDocuments.shape,
  abilities: z.object({ canEdit: z.boolean(), canCreateDynamicFlags: z.boolean() }),
});
export type Scenario = z.infer<typeof scenario>;

export const isPublishing = ({ Status, PublishingStatus }: Pick<Scenario, 'Status' | 'PublishingStatus'>) =>
  Status === 'publishing' ||
  PublishingStatus.some((region) => region.Status !== 'done' && region.Status !== 'not published');

/** Deleting a published scenario unpublishes it, which not every manager may do. */
export const whyNotDelete = (published: boolean, mayPublish: boolean): Problem =>
  published && !mayPublish ? 'This scenario is published. Ask an operator to unpublish it first.' : undefined;

export const READ_ONLY = 'Public scenarios cannot be changed. Create a scenario with this one as its base.';

/** What an event keeps of the scenario that it was made from. */
export const scenarioOrigin = z.object({
  ScenarioId: z.string().optional().describe('For managers, while the scenario exists'),
  ScenarioName: z.string().optional().describe('Present if the event was made from a scenario'),
  ParticipantSystemId: z.string().optional().describe('The address of the system that Connect opens'),
  KeyTakeaways: keyTakeaways.optional().describe('One on each line. Participants get them at the end'),
});
