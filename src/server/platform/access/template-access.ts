import { ApiError } from '../../../contract/errors.ts';
import { type Db, selectRow } from '../database/database.ts';
import type { TemplateRow } from '../database/tables/captures.ts';
import { PUBLIC_ORGANISATION } from '../database/tables/scenarios.ts';
import type { Audience } from './changes.ts';
import { type Actor, globalAbilitiesOf, manages } from './policy.ts';

export const templateNotFound = () => new ApiError('template_not_found', 'Could not access template');

/** The operator looks after what everyone sees. */
export const canEditTemplate = (actor: Actor, template: TemplateRow) =>
  (template.organisationId === actor.organisationId &&
    (manages(actor) || template.ownerId === actor.userId)) ||
  (template.isPublic && actor.isOperator);

export const visibleTemplates = (db: Db, actor: Actor) =>
  db
    .selectFrom('templates')
    .selectAll('templates')
    .where((eb) => {
      const ours = eb('organisationId', '=', actor.organisationId);
      const granted = eb.or([eb('shared', '=', true), eb('ownerId', '=', actor.userId)]);
      const ofPublicScenario = eb('organisationId', '=', PUBLIC_ORGANISATION);
      return eb.or([
        eb('isPublic', '=', true),
        manages(actor) ? ours.or(ofPublicScenario) : ours.and(granted),
      ]);
    });

/** A link to a template leads someone who was given it by email to their own copy. */
const copyFor = (db: Db, actor: Actor, templateId: string) =>
  visibleTemplates(db, actor)
    .where(
      'id',
      'in',
      db
        .selectFrom('templateShares')
        .select('copyId')
        .where('templateId', '=', templateId)
        .where('email', '=', actor.email),
    )
    .executeTakeFirst();

export async function accessTemplate(
  db: Db,
  actor: Actor,
  templateId: string,
  ability: 'canView' | 'canEdit',
) {
  if (!globalAbilitiesOf(actor).canViewRangeTemplates) throw templateNotFound();
  const template = await visibleTemplates(db, actor)
    .where('id', '=', templateId)
    .executeTakeFirstOrThrow(templateNotFound);
  if (ability === 'canEdit' && !canEditTemplate(actor, template))
    throw new ApiError('forbidden', "Only a template's creator and the managers may change it");
  return template;
}

export async function accessTemplateOrCopy(db: Db, actor: Actor, templateId: string) {
  const own = await visibleTemplates(db, actor).where('id', '=', templateId).executeTakeFirst();
  return accessTemplate(
    db,
    actor,
    (own ?? (await copyFor(db, actor, templateId)))?.id ?? templateId,
    'canView',
  );
}

/** The capture of the version that launches, or until one does, of the newest. */
export async function documentOwnerOfTemplate(db: Db, templateId: string) {
  const version = await db
    .selectFrom('templateVersions')
    .innerJoin('captures', 'captures.id', 'captureId')
    .select('captureId')
    .where('templateId', '=', templateId)
    .orderBy((row) => row('status', '=', 'ready'), 'desc')
    .orderBy('version', 'desc')
    .limit(1)
    .executeTakeFirst();
  return version?.captureId;
}

export async function audienceOfTemplate(db: Db, templateId: string): Promise<Audience> {
  const template = await selectRow(db, 'templates', templateId).executeTakeFirst();
  return (actor) =>
    template !== undefined &&
    (template.isPublic ||
      (template.shared && template.organisationId === actor.organisationId) ||
      canEditTemplate(actor, template));
}
