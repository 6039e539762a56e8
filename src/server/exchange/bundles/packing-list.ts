// What an export notes while it reads: the files and layers to send, and what stays behind.
import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { Readable } from 'node:stream';
import type { ExerciseServices } from '../../exercises/services.ts';
import { filePath, type PortableDocuments } from './format.ts';

export function createPackingList({ db, files }: ExerciseServices) {
  const entries = new Map<string, { bytes: number; open: () => Readable }>();
  const leftOut = new Set<string>();

  async function addFile(open: () => Readable) {
    const hash = createHash('sha256');
    let bytes = 0;
    for await (const chunk of open() as AsyncIterable<Buffer>) {
      hash.update(chunk);
      bytes += chunk.length;
    }
    const digest = hash.digest('hex');
    entries.set(filePath(digest), { bytes, open });
    return digest;
  }

  const addStoredFile = (fileId: string) => addFile(() => createReadStream(files.pathOf(fileId)));

  return {
    entries,
    leftOut,
    addStoredFile,
    addBytes: (content: Buffer) => addFile(() => Readable.from([content])),

    async addDocuments(ownerId: string) {
      const rows = await db
        .selectFrom('documents')
        .select(['id', 'kind', 'access', 'name', 'description', 'fileName', 'fileId'])
        .where('ownerId', '=', ownerId)
        .orderBy('createdAt')
        .execute();
      const documents: PortableDocuments = [];
      for (const { fileId, ...row } of rows) documents.push({ ...row, file: await addStoredFile(fileId) });
      return documents;
    },
  };
}

export type PackingList = ReturnType<typeof createPackingList>;
