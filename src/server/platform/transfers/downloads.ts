import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import { create as contentDisposition } from 'content-disposition';
import type { FastifyReply } from 'fastify';
import { toRequest } from '../../../contract/endpoint.ts';
import { ApiError, rejectProblems } from '../../../contract/errors.ts';
import { downloadStoredFile } from '../../../contract/files.ts';
import {
  MAX_PICTURE_BYTES,
  PICTURE_TYPES,
  type PictureInput,
  pictureProblem,
} from '../../../contract/pictures.ts';
import { ignoring } from '../../../os/errors.ts';
import type { PlatformServices } from '../services.ts';
import { tickets } from './tickets.ts';

interface Download {
  fileId: string;
  fileName: string;
  /** Give one only for what a page shows, such as an image. Never take it from the uploader. */
  type?: string;
}

const downloadTickets = tickets<Download>('download');

export const signedDownloadUrl = (services: PlatformServices, download: Download) =>
  services.config.url +
  toRequest(downloadStoredFile, { ticket: downloadTickets.issue(services, download) }).url;

/** The form of `Range` that players and resumed downloads send. HTTP lets any other have the whole file. */
function partAskedFor(header: string | undefined, size: number) {
  const [, from, to] = /^bytes=(\d+)-(\d*)$/.exec(header ?? '') ?? [];
  const part = { start: Number(from), end: Math.min(Number(to || size), size - 1) };
  return part.start <= part.end ? part : undefined;
}

/** A browser saves the file or draws it as an image. Should it ever open it as a page, that is sandboxed. */
async function sendStoredFile({ files }: PlatformServices, reply: FastifyReply, download: Download) {
  const path = files.pathOf(download.fileId);
  const size = (await stat(path).catch(ignoring('ENOENT')))?.size;
  if (size === undefined) throw new ApiError('not_found', 'could not find file');

  const part = partAskedFor(reply.request.headers.range, size);
  if (part) reply.status(206).header('content-range', `bytes ${part.start}-${part.end}/${size}`);
  return reply
    .headers({
      'accept-ranges': 'bytes',
      etag: `"${download.fileId}"`,
      'content-type': download.type ?? 'application/octet-stream',
      'content-length': part ? part.end - part.start + 1 : size,
      'content-disposition': contentDisposition(download.fileName),
      'content-security-policy': "sandbox; default-src 'none'; style-src 'unsafe-inline'",
    })
    .send(createReadStream(path, part));
}

export const sendSignedDownload = (services: PlatformServices, reply: FastifyReply, ticket: string) =>
  sendStoredFile(services, reply, downloadTickets.redeem(services, ticket));

/** What a table needs to have a picture. `image_id` references `stored_files`. */
export interface PictureColumns {
  imageId: string | null;
  imageType: string | null;
}

/** Call it outside a transaction. */
export async function savePicture(
  { files }: PlatformServices,
  { ext, data }: PictureInput,
): Promise<PictureColumns> {
  const bytes = Buffer.from(data, 'base64');
  rejectProblems({ data: pictureProblem(ext, bytes.length) });
  const { id } = await files.save([bytes], MAX_PICTURE_BYTES);
  return { imageId: id, imageType: PICTURE_TYPES.get(ext) ?? null };
}

/** A browser may keep the picture if it asked for it by its file's id, since that file never changes. */
export function sendPicture(
  services: PlatformServices,
  reply: FastifyReply,
  picture: PictureColumns,
  askedFor?: string,
) {
  const { imageId, imageType } = picture;
  if (!imageId || !imageType) throw new ApiError('not_found', 'could not find image');
  if (askedFor === imageId) reply.header('cache-control', 'private, max-age=31536000, immutable');
  return sendStoredFile(services, reply, { fileId: imageId, fileName: 'image', type: imageType });
}
