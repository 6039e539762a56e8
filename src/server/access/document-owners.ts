import type { DocumentAbilities, DocumentScope } from '../../contract/documents/entities.ts';
import type { Audience } from '../platform/changes.ts';
import type { Db } from '../platform/database/database.ts';
import type { Tables } from '../platform/database/tables.ts';
import type { Actor } from './actor.ts';
import { audienceOfEvent, eventDocumentAbilities } from './event-access.ts';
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
