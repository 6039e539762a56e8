import { z } from 'zod';
import { anyone } from './access.ts';
import { get } from './endpoint.ts';
import { MEGABYTE } from './units.ts';

export const tooLargeMessage = (maxBytes: number) => `File must be at most ${maxBytes / MEGABYTE} MB`;

export const uploadAddress = z
  .object({ url: z.string(), fields: z.record(z.string(), z.string()) })
  .describe('Post a multipart form to `url`: these fields, then the content as `file`. It needs no sign-in');
export type UploadAddress = z.infer<typeof uploadAddress>;

export const downloadStoredFile = get('files', {
  summary: 'The content behind a signed address that another call gave out',
  access: anyone,
  input: z.object({ ticket: z.string().max(4000) }),
  output: z.unknown(),
});

/** The body to post to an upload address. The file comes last, so that it can be refused unread. */
export function uploadForm({ fields }: UploadAddress, content: Blob) {
  const form = new FormData();
  for (const [name, value] of Object.entries(fields)) form.append(name, value);
  form.append('file', content);
  return form;
}
