// The events and scenarios that need a template. It is not removed from under them.
import { ApiError } from '../../../contract/errors.ts';
import { anyOf, type Db, type Tx } from '../../platform/database/database.ts';
import type { TemplateRow } from '../../platform/database/tables/captures.ts';
import type { RangeRow } from '../../platform/database/tables/ranges.ts';

const ANOTHER = "another organisation's";

export const isElsewhere = (use: string) => use.startsWith(ANOTHER);

/**
 * Gives the uses of each template, in words for a member of this organisation. Nobody here can change another
 * organisation's event, so that counts only until it ends.
 */
export async function usesOf(db: Db, templates: { id: string }[], organisationId: string, now: Date) {
  const templateIds = templates.map(({ id }) => id);
  const events = await db
    .selectFrom('events')
    .select(['templateId', 'organisationId', 'name'])
    .where('templateId', '=', anyOf(templateIds))
    .where((event) => event('organisationId', '=', organisationId).or('closesAt', '>=', now))
    .orderBy('name')
    .execute();
  const scenarios = await db
    .selectFrom('scenarios')
    .select(['templateId', 'organisationId', 'name'])
    .where('templateId', '=', anyOf(templateIds))
    .orderBy('name')
    .execute();

  const inWords = (kind: string, rows: typeof events, templateId: string) =>
    rows
      .filter((row) => row.templateId === templateId)
      .map((row) =>
        row.organisationId === organisationId ? `the ${kind} ${row.name}` : `${ANOTHER} ${kind}`,
      );
  return (templateId: string) => [
    ...new Set([...inWords('event', events, templateId), ...inWords('scenario', scenarios, templateId)]),
  ];
}

/** This lock, unlike `lockTemplate`, also keeps an event or a scenario from taking the template up. */
export async function lockUses(tx: Tx, templateId: string, organisationId: string, now: Date) {
  await tx.selectFrom('templates').select('id').where('id', '=', templateId).forUpdate().execute();
  return (await usesOf(tx, [{ id: templateId }], organisationId, now))(templateId);
}

/** Why an organisation's templates cannot go with it: other organisations launch them. */
export async function neededElsewhere(db: Db, organisationId: string, now: Date) {
  const templates = await db
    .selectFrom('templates')
    .select(['id', 'name', 'isPublic'])
    .where('organisationId', '=', organisationId)
    .orderBy('name')
    .execute();
  const uses = await usesOf(db, templates, organisationId, now);
  for (const { id, name, isPublic } of templates) {
    if (isPublic) return `Your template ${name} is public, and would be deleted. Make it private first`;
    const use = uses(id).find(isElsewhere);
    if (use) return `Your template ${name} would be deleted, and ${use} uses it`;
  }
  return undefined;
}

// An event pins one version of its template, so that all its teams play on the same systems.
/** The version that a team's range must have. Nothing for any other range. */
export async function pinnedVersionOf(db: Db, { eventId, templateId }: RangeRow) {
  if (!eventId) return undefined;
  const event = await db
    .selectFrom('events')
    .select('templateVersion')
    .where('id', '=', eventId)
    .where('templateId', '=', templateId)
    .executeTakeFirst();
  return event?.templateVersion;
}

export async function assertNotPinned(db: Db, template: TemplateRow, version: number, now: Date) {
  const event = await db
    .selectFrom('events')
    .select(['name', 'organisationId'])
    .where((row) => row.and({ templateId: template.id, templateVersion: version }))
    .where('closesAt', '>=', now)
    .orderBy('name')
    .executeTakeFirst();
  if (!event) return;
  const user =
    event.organisationId === template.organisationId
      ? `The event ${event.name}`
      : "Another organisation's event";
  throw new ApiError(
    'conflict',
    `${user} gives version ${version} to its teams. It can be deleted once the event has ended or moved to another version`,
  );
}
