import { z } from 'zod';
import { onRange, onTemplate, withAbility } from '../../access.ts';
import { get, post } from '../../endpoint.ts';
import { description, id, name, nothing } from '../../fields.ts';
import { email } from '../../people/auth/endpoints.ts';
import { ownedDocuments } from '../../ranges/documents/entities.ts';
import { started } from '../../ranges/operations/entities.ts';
import { template, templateSummary } from './entities.ts';

const NO_NAME = 'Template must have a name';
const MAX_EMAILS = 100;

export const createTemplate = post('lab/template', {
  summary: 'Make a template of a range, or a new version of a template',
  access: onRange('canTemplate'),
  input: z
    .object({
      vpcId: id,
      name: name(NO_NAME).optional().describe('Required for a new template'),
      description: description.optional(),
      locked: z.boolean().optional().describe('Whether its ranges are Legacy ranges'),
      templateId: id.optional().describe('The template to add a version to'),
    })
    .refine((input) => input.name ?? input.templateId, { path: ['name'], message: NO_NAME }),
  output: started.extend({ TemplateId: z.string(), Version: z.number() }),
});

export const listTemplates = get('templates', {
  summary: 'The templates that the caller may launch, newest first',
  access: withAbility('canViewRangeTemplates'),
  input: nothing,
  output: z.object({ templates: z.array(templateSummary) }),
});

export const getTemplate = get('templates/{id}', {
  summary: 'A template. For one that was shared with the caller by email, their copy',
  access: onTemplate('canView'),
  input: z.object({ id }),
  output: ownedDocuments.extend({ Template: template }),
});

export const editTemplate = post('templates/edit', {
  summary: "Change a template's name and description, or lock it",
  access: onTemplate('canEdit'),
  input: z.object({
    id,
    name: name(NO_NAME),
    description: description.optional(),
    locked: z.boolean().optional(),
  }),
  output: nothing,
});

export const deleteTemplate = post('templates/delete', {
  summary:
    'Delete a template, or one of its versions. It is refused while an event or a scenario needs it. Ranges and copies made from it are not affected',
  access: onTemplate('canEdit'),
  input: z.object({ id, version: z.int32().min(1).optional() }),
  output: nothing,
});

export const shareTemplate = post('templates/share', {
  summary: 'Share a template with the organisation, with the installation, or by email',
  access: onTemplate('canEdit'),
  input: z.object({
    id,
    shared: z.boolean().optional().describe("With the organisation's creators"),
    isPublic: z.boolean().optional(),
    emails: z
      .array(email)
      .max(MAX_EMAILS, `Share with at most ${MAX_EMAILS} addresses at a time`)
      .default([])
      .describe('Each gets a copy in their own organisation'),
  }),
  output: z.object({ AlreadyShared: z.array(z.string()).describe('The addresses that get nothing new') }),
});

export const revokeTemplateAccess = post('templates/revoke', {
  summary:
    'Take back the version that an address was given, unless an event or a scenario needs it. Their own versions and ranges stay',
  access: onTemplate('canEdit'),
  input: z.object({ id, email }),
  output: nothing,
});

export const previewUpdate = post('lab/relaunch/preview', {
  audit: false,
  summary: 'What Update Range would replace',
  access: onRange('canRelaunch'),
  input: z.object({ VpcId: id }),
  output: z.object({
    TemplateName: z.string(),
    FromVersion: z.number(),
    ToVersion: z.number(),
    Replaced: z.array(z.string()).describe('Systems that start again from the template'),
    Removed: z.array(z.string()).describe('Systems that the template does not have'),
    Added: z.array(z.string()),
    Snapshots: z.number().describe('How many are deleted'),
    Lost: z
      .array(z.object({ What: z.string(), Names: z.array(z.string()) }))
      .describe('All else that the range has and the template lacks or has differently, by kind'),
  }),
});

export const updateRange = post('lab/relaunch', {
  summary: "Relaunch a range from its template's newest version. Its id, key and permissions stay",
  access: onRange('canRelaunch'),
  input: z.object({
    VpcId: id,
    Version: z.int32().optional().describe('The version that was previewed. Refused if it is not the newest'),
  }),
  output: started,
});
