import { queryOptions } from '@tanstack/react-query';
import { downloadDocument, listDocuments } from '../../../contract/ranges/documents/endpoints.ts';
import type { DocumentScope } from '../../../contract/ranges/documents/entities.ts';
import { call } from '../../api/client.ts';
import { apiQuery } from '../../api/query.ts';
import { onThisOrigin } from '../../api/upload.ts';

export function documentsQuery(owner: DocumentScope) {
  const [id] = Object.values(owner);
  // What may be read follows the owner: a range's permissions, an event's end.
  const topics = ['documents', 'range', 'template', 'event', 'scenario'].map((topic) => ({ topic, id }));
  return apiQuery(listDocuments, owner, { topics, poll: 'detail' });
}

/** Asked for at the moment of use, because a signed address soon expires. */
export const addressOf = async (owner: DocumentScope, id: string) =>
  onThisOrigin((await call(downloadDocument, { ...owner, id })).url);

/** What an id names never changes, so it is read once. */
export const markdownQuery = (owner: DocumentScope, id: string) =>
  queryOptions({
    queryKey: ['markdown', id],
    async queryFn({ signal }) {
      const response = await fetch(await addressOf(owner, id), { signal });
      if (!response.ok) throw new Error(`The server answered ${response.status}`);
      return response.text();
    },
    staleTime: 'static',
  });
