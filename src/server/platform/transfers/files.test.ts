import { readdir, writeFile } from 'node:fs/promises';
import { request } from 'node:http';
import { join } from 'node:path';
import { sql } from 'kysely';
import { beforeAll, expect, test } from 'vitest';
import { documentsOf, postUpload } from '../../../../test/support/documents.ts';
import { blankRange } from '../../../../test/support/ranges.ts';
import { type TestUser, useTestServer } from '../../../../test/support/server.ts';
import { downloadDocument, getUploadUrl } from '../../../contract/ranges/documents/endpoints.ts';
import { MEGABYTE } from '../../../contract/units.ts';
import { collectFiles } from './routes.ts';

const server = useTestServer({ maxUploadMb: '2' });
let editor: TestUser;
let vpcId: string;

beforeAll(async () => {
  editor = await server.addUser({ isCreator: true });
  vpcId = (await blankRange(editor.call)).VpcId;
});

const onDisk = () => readdir(join(server.services.folder, 'files'));
const newAddress = async () => (await editor.call(getUploadUrl, { vpcId, fileName: 'a.bin' })).UrlData;
const downloadUrl = async (id: string) => (await editor.call(downloadDocument, { vpcId, id })).url;
const codeOf = async (response: Promise<Response>) => ((await (await response).json()) as any).code;

const FORM = { 'content-type': 'multipart/form-data; boundary=edge' };
const part = (name: string, content: string) =>
  `--edge\r\nContent-Disposition: form-data; name="${name}"\r\n\r\n${content}\r\n`;

test('a file may be as large as the limit, and a larger one leaves nothing behind', async () => {
  await postUpload(await newAddress(), new Uint8Array(2 * MEGABYTE));
  const before = await onDisk();
  for (const size of [2 * MEGABYTE + 1, 20 * MEGABYTE]) {
    await expect(postUpload(await newAddress(), new Uint8Array(size))).rejects.toMatchObject({
      code: 'too_large',
      message: 'File must be at most 2 MB',
    });
  }
  expect(await onDisk()).toEqual(before);
});

test('an upload reaches the disk while it is being sent, outlasts a collection, and goes if it is dropped', async () => {
  const before = (await onDisk()).length;
  const { url, fields } = await newAddress();
  const sending = request(url, { method: 'POST', headers: FORM }).on('error', () => {});
  sending.write(part('ticket', fields.ticket!) + part('file', 'x'.repeat(100_000)));
  await expect.poll(onDisk).toHaveLength(before + 1);
  await collectFiles.run(server.services, {});
  expect(await onDisk()).toHaveLength(before + 1);
  sending.destroy();
  await expect.poll(onDisk).toHaveLength(before);
});

test('a form that is not sound is refused, and stores nothing', async () => {
  const before = await onDisk();
  const { url, fields } = await newAddress();
  const ticket = part('ticket', fields.ticket!);
  const post = (body: string, headers = FORM) => codeOf(fetch(url, { method: 'POST', headers, body }));

  expect({
    noFile: await post(`${ticket}--edge--`),
    cutShort: await post(ticket + part('file', 'half')),
    noTicket: await post(`${part('file', 'x')}--edge--`),
    empty: await post(''),
    notAForm: await post('x', { 'content-type': 'text/plain' }),
  }).toEqual({
    noFile: 'invalid_input',
    cutShort: 'invalid_input',
    noTicket: 'bad_signature',
    empty: 'invalid_input',
    notAForm: 'unsupported_media_type',
  });
  expect(await onDisk()).toEqual(before);
});

test('a signed address does one thing, unaltered, for five minutes', async () => {
  const upload = await newAddress();
  const download = await downloadUrl(await documentsOf(editor.call, { vpcId }).upload('content'));
  const withTicket = (ticket: string) => fetch(`${server.url}/api/files?ticket=${ticket}`);
  const ticket = new URL(download).searchParams.get('ticket')!;
  const altered = ticket.slice(0, -9) + (ticket.at(-9) === 'A' ? 'B' : 'A') + ticket.slice(-8);

  expect(await codeOf(withTicket(altered))).toBe('bad_signature');
  expect(await codeOf(withTicket(upload.fields.ticket!))).toBe('bad_signature');
  await expect(postUpload({ ...upload, fields: { ticket } }, 'x')).rejects.toMatchObject({
    code: 'bad_signature',
  });
  expect(await (await fetch(download)).text()).toBe('content');

  server.advanceClock(5 * 60_000 + 1);
  expect(await codeOf(fetch(download))).toBe('bad_signature');
  await expect(postUpload(upload, 'x')).rejects.toMatchObject({ code: 'bad_signature' });
});

test('a part of a file can be fetched, to resume a download or to seek in a video', async () => {
  const url = await downloadUrl(await documentsOf(editor.call, { vpcId }).upload('0123456789'));
  async function get(range: string) {
    const response = await fetch(url, { headers: { range } });
    return [response.status, response.headers.get('content-range'), await response.text()];
  }
  expect(await get('bytes=2-4')).toEqual([206, 'bytes 2-4/10', '234']);
  expect(await get('bytes=8-')).toEqual([206, 'bytes 8-9/10', '89']);
  expect(await get('bytes=50-')).toEqual([200, null, '0123456789']);
});

test('the collector keeps what is new or named by any table, and removes the rest', async () => {
  const { db, files } = server.services;
  const save = async () => (await files.save([Buffer.from('x')], 1)).id;
  const [named, unnamed] = [await save(), await save()];
  await sql`create table "Odd Pictures" ("the file" text references stored_files)`.execute(db);
  await sql`insert into "Odd Pictures" values (${named})`.execute(db);
  server.advanceClock(16 * 60_000);
  const fresh = await save();
  await writeFile(files.pathOf('file-left-by-a-crash'), 'x');

  await collectFiles.run(server.services, {});
  const left = await onDisk();
  expect([named, fresh, unnamed, 'file-left-by-a-crash'].filter((id) => left.includes(id))).toEqual([
    named,
    fresh,
  ]);
});
