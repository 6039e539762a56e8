import { ApiError } from '../../../contract/errors.ts';
import {
  type DocumentAbilities,
  documentScope,
  type DocumentScope,
} from '../../../contract/ranges/documents/entities.ts';
import type { Db } from '../database/database.ts';
import type { Tables } from '../database/tables.ts';
import type { Audience } from './changes.ts';
import { audienceOfEvent, eventDocumentAbilities } from './event-access.ts';
import type { Actor } from './policy.ts';
import { accessRange, audienceOfRange } from './range-access.ts';
import { accessScenario, audienceOfScenario, isPublicScenario } from './scenario-access.ts';
import {
  accessTemplate,
  audienceOfTemplate,
  canEditTemplate,
  documentOwnerOfTemplate,
} from './template-access.ts';

export interface OwnerKind {
  /** It has a column `id`, and in its migration the trigger `delete_documents`. */
  table: keyof Tables;
  /** The row of `table` that has the documents, where that is not the one that callers name. */
  holder?(db: Db, id: string): Promise<string | undefined>;
  /** Throws "not found" for whoever may not read even the Student documents. */
  abilities(context: { db: Db; now: () => Date }, actor: Actor, id: string): Promise<DocumentAbilities>;
  /** Who hears that the documents have changed. */
  audience(db: Db, id: string): Promise<Audience>;
}

export const abilitiesFrom = ({ canView, canEdit }: { canView: boolean; canEdit: boolean }) => ({
  canViewAdminReadme: canView,
  canViewAdminFiles: canView,
  canEdit,
});

/** What can have documents, by the input field that names it. */
export const ownerKinds: Record<keyof DocumentScope, OwnerKind> = {
  vpcId: {
    table: 'ranges',
    abilities: async ({ db }, actor, id) =>
      abilitiesFrom((await accessRange(db, actor, id, 'canAccess')).abilities),
    audience: audienceOfRange,
  },
  eventId: { table: 'events', abilities: eventDocumentAbilities, audience: audienceOfEvent },
  scenarioId: {
    table: 'scenarios',
    async abilities({ db }, actor, id) {
      const scenario = await accessScenario(db, actor, id, 'read');
      return abilitiesFrom({ canView: true, canEdit: !isPublicScenario(scenario) });
    },
    audience: audienceOfScenario,
  },
  templateId: {
    table: 'captures',
    holder: documentOwnerOfTemplate,
    async abilities({ db }, actor, id) {
      const template = await accessTemplate(db, actor, id, 'canView');
      return abilitiesFrom({ canView: true, canEdit: canEditTemplate(actor, template) });
    },
    audience: audienceOfTemplate,
  },
};

export interface Owner {
  field: keyof DocumentScope;
  /** What the rows of its documents name. */
  id: string;
  /** What the caller named. It differs for a template, whose documents are those of its current version. */
  namedId: string;
}

export const ownerNotFound = () => new ApiError('not_found', 'could not find the owner of these documents');

export const kindOf = ({ field }: Owner) => ownerKinds[field];

function ownerIn(scope: DocumentScope) {
  const fields = documentScope.keyof().options;
  const [owner, ...others] = fields.flatMap((field) => (scope[field] ? [{ field, id: scope[field] }] : []));
  if (!owner || others.length > 0)
    throw new ApiError('invalid_input', `Give exactly one of ${fields.join(', ')}`);
  return owner;
}

export async function accessDocuments(
  context: { db: Db; now: () => Date },
  actor: Actor,
  scope: DocumentScope,
  need: 'read' | 'edit',
) {
  const { field, id: namedId } = ownerIn(scope);
  const kind = ownerKinds[field];
  const abilities = await kind.abilities(context, actor, namedId);
  const owner: Owner = { field, namedId, id: (await kind.holder?.(context.db, namedId)) ?? namedId };
  if (need === 'edit' && !abilities.canEdit)
    throw new ApiError('forbidden', 'You may not edit these documents');
  return { owner, abilities };
}
