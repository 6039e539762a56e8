import { createClient } from '../../src/contract/client.ts';
import { type InputOf, uploadUrl } from '../../src/contract/endpoint.ts';
import { ApiError } from '../../src/contract/errors.ts';
import { uploadForm } from '../../src/contract/files.ts';
import { followImport, importImage } from '../../src/contract/ranges/images/imports.ts';

type Caller = { url: string; token: string };
type Input = InputOf<typeof importImage>;

/** Gives the id of the image to come. */
export async function beginImport({ url, token }: Caller, input: Input, file = new Blob(['bytes'])) {
  const response = await fetch(url + uploadUrl(importImage, input), {
    method: 'POST',
    headers: { authorization: `Bearer ${token}` },
    body: uploadForm({ url, fields: {} }, file),
  });
  const { ImageId, code, message, fields } = (await response.json()) as any;
  if (!response.ok) throw new ApiError(code, message, fields);
  return ImageId as string;
}

export const imported = async (caller: Caller, input: Input, file?: Blob) =>
  followImport(
    createClient({ baseUrl: caller.url, token: caller.token }),
    await beginImport(caller, input, file),
  );
