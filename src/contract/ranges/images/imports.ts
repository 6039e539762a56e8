import { z } from 'zod';
import { withAbility } from '../../access.ts';
import type { Client } from '../../client.ts';
import { get, post } from '../../endpoint.ts';
import { ApiError } from '../../errors.ts';
import { description, id, name, nothing } from '../../fields.ts';
import { hostName } from '../../hosts/hosting.ts';
import { hardware } from '../systems/virtual-machines.ts';

const access = withAbility('canLaunchRanges');

export const importContents = z
  .enum(['container', 'disk', 'iso'])
  .describe(
    'A `docker save` or OCI archive; a qcow2, raw, VMDK, VHDX or OVA disk; or an ISO to install from',
  );
export type ImportContents = z.infer<typeof importContents>;

/** What a file's name suggests. The host goes by what is in it. */
export function contentsOfFile(fileName: string): ImportContents {
  if (/\.iso$/i.test(fileName)) return 'iso';
  return /\.(?:oci|tar|tgz|tar\.\w+)$/i.test(fileName) ? 'container' : 'disk';
}

export const imageNameOfFile = (fileName: string) =>
  fileName.replace(/(?<=.)(?:\.tar)?\.[a-z]\w{1,4}$/i, '').slice(0, 100);

export const checkImport = post('images/import/check', {
  summary: 'Refuse, before it is sent, a file that is too large, has no room or may not be imported',
  access,
  audit: false,
  input: z.object({ Host: hostName.optional(), Contents: importContents, Bytes: z.int().min(0) }),
  output: nothing,
});

export const importImage = post('images/import', {
  summary:
    'Begin to make a custom image from the part `file` of a multipart form. It answers once the file has arrived',
  access,
  input: hardware.partial().extend({
    Name: name('Image must have a name'),
    Description: description.default(''),
    Contents: importContents,
    Host: hostName.optional(),
    Tpm: z.union([z.boolean(), z.stringbool()]).optional().describe('A TPM 2.0'),
  }),
  output: z.object({ ImageId: z.string().describe('The image exists once its import has succeeded') }),
});

const importStatus = z.enum(['running', 'succeeded', 'failed']);
export type ImportStatus = z.infer<typeof importStatus>;

export const getImport = get('images/import/{ImageId}', {
  summary: 'How far an import is. It is forgotten a day after it has ended',
  access,
  input: z.object({ ImageId: id }),
  output: z.object({
    Status: importStatus,
    Progress: z.string().optional().describe('What is being done, such as `Converting: 40%`'),
    Failure: z.string().optional().describe("The host's reason for refusing the file"),
    Hardware: hardware.optional().describe('What its virtual machines get, whether chosen or found'),
  }),
});

export const listImports = get('images/imports', {
  summary:
    "The caller's imports that are running, or that failed in the last day and were not made good under that name",
  access,
  input: nothing,
  output: z.object({
    Imports: z.array(z.object({ ImageId: z.string(), Name: z.string(), Failure: z.string().optional() })),
  }),
});

const POLL_MS = 400;

/** Waits for an import to succeed, and throws the reason if it does not. */
export async function followImport(call: Client, ImageId: string, onProgress?: (line: string) => void) {
  for (;;) {
    const { Status, Progress = '', Failure = '', Hardware } = await call(getImport, { ImageId });
    if (Status === 'succeeded') return { ImageId, Hardware };
    if (Status === 'failed') throw ApiError.onField('file', Failure);
    onProgress?.(Progress);
    await new Promise((resolve) => setTimeout(resolve, POLL_MS));
  }
}
