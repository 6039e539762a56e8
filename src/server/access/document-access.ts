import { type DocumentScope, documentScope } from '../../contract/documents/entities.ts';
import { ApiError } from '../../contract/errors.ts';
import type { Db } from '../platform/database/database.ts';
import type { Actor } from './actor.ts';
import { ownerKinds } from './document-owners.ts';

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
