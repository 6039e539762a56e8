import { buffer } from 'node:stream/consumers';
import { ZipFile } from 'yazl';
import { failureIn } from '../../src/contract/client.ts';
import { type InputOf, type OutputOf, uploadUrl } from '../../src/contract/endpoint.ts';
import { importBundle } from '../../src/contract/exchange/bundles/endpoints.ts';
import { uploadForm } from '../../src/contract/files.ts';
import { readArchive } from '../../src/server/platform/files/archives.ts';

export const fetchBundle = async ({ Url }: { Url: string }) =>
  Buffer.from(await (await fetch(Url)).arrayBuffer());

/** A refusal is thrown, as the client throws it. */
export async function sendBundle(
  { url, token }: { url: string; token: string },
  bundle: Buffer,
  input: InputOf<typeof importBundle> = {},
) {
  const response = await fetch(url + uploadUrl(importBundle, input), {
    method: 'POST',
    headers: { authorization: `Bearer ${token}` },
    body: uploadForm({ url, fields: {} }, new Blob([bundle])),
  });
  if (!response.ok) throw await failureIn(response);
  return (await response.json()) as OutputOf<typeof importBundle>;
}

export async function openBundle(bundle: Buffer) {
  const files = await readArchive(bundle, { maxEntries: 1000, maxBytes: 2 ** 30 });
  const entries = new Map(files.map(({ path, content }) => [path, content]));
  return { entries, manifest: JSON.parse(String(entries.get('bundle.json'))) };
}

/** The bundle after someone has edited it, and zipped it again in another order. */
export async function edited(bundle: Buffer, edit: (manifest: any, entries: Map<string, Buffer>) => unknown) {
  const { manifest, entries } = await openBundle(bundle);
  edit(manifest, entries);
  entries.set('bundle.json', Buffer.from(JSON.stringify(manifest)));
  const zip = new ZipFile();
  for (const [path, content] of [...entries].toReversed()) zip.addBuffer(content, path, { compress: false });
  zip.end();
  return buffer(zip.outputStream);
}
