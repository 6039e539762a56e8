import { ApiError, type ErrorCode, errorReply } from '../../contract/errors.ts';
import { type UploadAddress, uploadForm } from '../../contract/files.ts';
import { noticeOtherUser, identityHeaders } from './client.ts';

/** The page may have been opened through a tunnel or under another name than the one the server knows. */
export function onThisOrigin(signedUrl: string) {
  const { pathname, search } = new URL(signedUrl);
  return pathname + search;
}

interface Options {
  /** From 0 to 1. */
  onProgress?: (share: number) => void;
  signal?: AbortSignal;
}

/** Resolves to the reply. `fetch` cannot report an upload's progress. */
export const postWithProgress = (url: string, body: Blob | FormData, { onProgress, signal }: Options) =>
  new Promise<unknown>((resolve, reject) => {
    signal?.throwIfAborted();
    const request = new XMLHttpRequest();
    request.open('POST', url);
    for (const [name, value] of Object.entries(identityHeaders())) request.setRequestHeader(name, value);
    request.responseType = 'json';
    request.upload.addEventListener('progress', ({ loaded, total }) => onProgress?.(loaded / total));
    request.addEventListener('loadend', () => {
      if (request.status === 200) return resolve(request.response);
      const { data } = errorReply.safeParse(request.response);
      reject(
        data
          ? new ApiError(data.code as ErrorCode, data.message, data.fields)
          : new Error('The upload did not finish'),
      );
    });
    signal?.addEventListener('abort', () => request.abort());
    request.send(body);
  }).catch(noticeOtherUser);

/** Posts a file to a signed address. */
export const upload = (address: UploadAddress, content: Blob, options: Options = {}) =>
  postWithProgress(onThisOrigin(address.url), uploadForm(address, content), options);
