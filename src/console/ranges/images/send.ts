import { type InputOf, uploadUrl } from '../../../contract/endpoint.ts';
import { checkImport, followImport, importImage } from '../../../contract/ranges/images/imports.ts';
import { call } from '../../api/client.ts';
import { upload } from '../../api/upload.ts';

export interface Sending {
  input: InputOf<typeof importImage>;
  file: File;
  /** Stops the upload. Once the file has arrived, the import goes on without the page. */
  signal: AbortSignal;
}

export interface ImportProgress {
  /** It may end in a percentage. */
  line: string;
  arrived: boolean;
}

export async function sendImage(
  { input, file, signal }: Sending,
  report: (progress: ImportProgress) => void,
) {
  report({ line: 'Checking for room', arrived: false });
  // A browser would send all of the file before it read a refusal.
  await call(checkImport, { Contents: input.Contents, Host: input.Host, Bytes: file.size }, { signal });

  const address = { url: location.origin + uploadUrl(importImage, input), fields: {} };
  const onProgress = (share: number) =>
    report({ line: `Uploading: ${Math.floor(100 * share)}%`, arrived: false });
  const { ImageId } = importImage.output.parse(await upload(address, file, { onProgress, signal }));
  return followImport(call, ImageId, (line) => report({ line, arrived: true }));
}
