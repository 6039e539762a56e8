import { rm } from 'node:fs/promises';
import type { Readable } from 'node:stream';
import { Busboy } from '@fastify/busboy';
import type { FastifyRequest } from 'fastify';
import { type Endpoint, toRequest } from '../../../contract/endpoint.ts';
import { ApiError } from '../../../contract/errors.ts';
import type { UploadAddress } from '../../../contract/files.ts';
import { safeFileName } from '../../../contract/ranges/documents/file-names.ts';
import { MEGABYTE } from '../../../contract/units.ts';
import type { Config } from '../config.ts';
import { updateRow } from '../database/database.ts';
import type { Content } from '../files/store.ts';
import type { PlatformServices } from '../services.ts';
import { tickets } from './tickets.ts';

export const maxUploadBytes = (config: Config) => config.maxUploadMb * MEGABYTE;

const brokenForm = () => new ApiError('invalid_input', 'The upload was cut short, or is not a sound form');

function parserFor({ headers }: FastifyRequest) {
  const type = headers['content-type'] ?? '';
  if (!/^multipart\/form-data\s*;.*boundary=/i.test(type))
    throw new ApiError('unsupported_media_type', 'Send a multipart form');
  try {
    return new Busboy({
      headers: { 'content-type': type },
      limits: { files: 1, fields: 20, fieldSize: 64 * 1024 },
      isPartAFile: (field) => field === 'file',
    });
  } catch {
    throw brokenForm();
  }
}

async function* contentOf(file: Readable): AsyncIterable<Uint8Array> {
  try {
    yield* file;
  } catch {
    throw brokenForm();
  }
}

/** Hands the part `file` of a multipart form to `consume` as it arrives, with the fields that came before it. */
export async function readUpload<Result>(
  request: FastifyRequest,
  consume: (content: Content, fields: Map<string, string>, fileName: string) => Promise<Result>,
) {
  const parser = parserFor(request);
  const fields = new Map<string, string>();
  const { raw } = request;
  let fileName = 'file';
  try {
    const file = await new Promise<Readable>((resolve, reject) => {
      let started: Readable | undefined;
      const fail = () => (started ? started.destroy(brokenForm()) : reject(brokenForm()));
      parser.on('field', (name, value) => fields.set(name, value));
      parser.on('file', (_field, stream, given: string | undefined) => {
        if (given) fileName = safeFileName(given);
        resolve((started = stream.on('error', reject)));
      });
      parser.on('finish', () => reject(ApiError.onField('file', 'Choose a file')));
      parser.on('error', fail);
      raw.on('error', fail).pipe(parser);
    });
    return await consume(contentOf(file), fields, fileName);
  } finally {
    // A browser reads the reply only once it has sent everything, so the rest of a refused file is dropped.
    raw.unpipe(parser).resume();
  }
}

/** Uploads to one endpoint by signed address. `Data` says what the file is for, and comes back with it. */
export function signedUploads<Data>(endpoint: Endpoint) {
  const uploadTickets = tickets<{ data: Data; maxBytes: number }>(endpoint.path);
  return {
    address: (
      services: PlatformServices,
      data: Data,
      maxBytes = maxUploadBytes(services.config),
    ): UploadAddress => ({
      url: services.config.url + toRequest(endpoint, {}).url,
      fields: { ticket: uploadTickets.issue(services, { data, maxBytes }) },
    }),

    /** For the endpoint's `handleRaw`. `convert` may check or change the content on its way to the disk. */
    receive: (
      services: PlatformServices,
      request: FastifyRequest,
      convert?: (content: Content, data: Data) => Content,
    ) =>
      readUpload(request, async (content, fields) => {
        const { data, maxBytes } = uploadTickets.redeem(services, fields.get('ticket') ?? '');
        return { data, file: await services.files.save(convert?.(content, data) ?? content, maxBytes) };
      }),
  };
}

/** The store collects a file that nothing names after a while. This one stays until `work` has ended, and no longer. */
export async function withScratchUpload<T>(
  { db, files, now }: PlatformServices,
  request: FastifyRequest,
  { maxBytes, limitMs }: { maxBytes: number; limitMs: number },
  work: (upload: { name: string; path: string }) => Promise<T>,
) {
  const { id, name } = await readUpload(request, async (content, _fields, fileName) => ({
    ...(await files.save(content, maxBytes)),
    name: fileName,
  }));
  try {
    await updateRow(db, 'storedFiles', id, { createdAt: new Date(now().getTime() + limitMs) });
    return await work({ name, path: files.pathOf(id) });
  } finally {
    // It may hold passwords in the clear.
    await rm(files.pathOf(id), { force: true });
    await db.deleteFrom('storedFiles').where('id', '=', id).execute();
  }
}
