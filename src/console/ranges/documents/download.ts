import type { DocumentScope } from '../../../contract/ranges/documents/entities.ts';
import { reportFailure } from '../../api/failures.ts';
import { addressOf } from './queries.ts';

/** The browser streams the file to disk itself, under the name that the server gives. */
export async function downloadFile(owner: DocumentScope, id: string) {
  try {
    Object.assign(document.createElement('a'), { href: await addressOf(owner, id), download: '' }).click();
  } catch (error) {
    reportFailure(error, 'Failed to download file');
  }
}
