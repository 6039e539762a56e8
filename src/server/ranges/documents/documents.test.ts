import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { documentsOf, postUpload } from '../../../../test/support/documents.ts';
import { blankRange, finished } from '../../../../test/support/ranges.ts';
import { useTestServer } from '../../../../test/support/server.ts';
import { updateUser } from '../../../contract/people/users/endpoints.ts';
import * as api from '../../../contract/ranges/documents/endpoints.ts';
import { deleteRange, getRange } from '../../../contract/ranges/lifecycle/endpoints.ts';
import { MEGABYTE } from '../../../contract/units.ts';
import { collectFiles } from '../../platform/transfers/routes.ts';
import { copyDocuments } from './change.ts';

const server = useTestServer();

async function newRange() {
  const editor = await server.addUser({ isCreator: true });
  const scope = { vpcId: (await blankRange(editor.call)).VpcId };
  return { ...editor, scope, docs: documentsOf(editor.call, scope) };
}

async function limitedUserOf({ organisationId, scope }: Awaited<ReturnType<typeof newRange>>) {
  const { userId, call } = await server.addUser({ organisationId });
  const grant = { rangeId: scope.vpcId, userId, permission: 'limited' } as const;
  await server.services.db.insertInto('rangePermissions').values(grant).execute();
  return { call, docs: documentsOf(call, scope) };
}

const textAt = async (url = '') => (await fetch(url)).text();

describe('readmes', () => {
  test("are the starter until written, and are read from the address in the range's details", async () => {
    const { call, scope, docs } = await newRange();
    const before = (await call(getRange, scope)).Markdown;
    expect(before).toEqual({ Student: { ID: 'starter.md', URL: expect.any(String) } });
    expect(await textAt(before.Student.URL)).toContain('Nothing has been written here yet');

    const id = await docs.write('student', '# Überfall');
    const { Student } = (await call(getRange, scope)).Markdown;
    expect([Student.ID, await textAt(Student.URL)]).toEqual([id, '# Überfall']);
  });

  test('the admin one starts as a copy, survives a second start, and is deleted alone', async () => {
    const { call, scope, docs } = await newRange();
    const adminText = async () => textAt((await docs.list()).Markdown.Admin?.URL);
    await call(api.initAdminMarkdown, scope);
    expect(await adminText()).toContain('Nothing has been written here yet');
    await call(api.deleteAdminMarkdown, scope);

    const id = await docs.write('student', 'story');
    await call(api.initAdminMarkdown, scope);
    expect(await adminText()).toBe('story');
    await docs.write('admin', 'solution');
    await call(api.initAdminMarkdown, scope);
    expect(await adminText()).toBe('solution');

    await call(api.deleteAdminMarkdown, scope);
    expect(Object.keys((await docs.list()).Markdown)).toEqual(['Student']);
    expect(await docs.read(id)).toBe('story');
  });

  test('of editors who start from one text, one saves and the others are told', async () => {
    const { docs } = await newRange();
    const base = await docs.write('student', 'first');
    const texts = ['a', 'b', 'c', 'd'];
    const saves = await Promise.allSettled(texts.map((text) => docs.write('student', text, base)));
    const outcomes: string[] = saves.map((save) =>
      save.status === 'fulfilled' ? 'saved' : save.reason.code,
    );
    expect(outcomes.toSorted()).toEqual(['conflict', 'conflict', 'conflict', 'saved']);
    expect(await textAt((await docs.list()).Markdown.Student.URL)).toBe(texts[outcomes.indexOf('saved')]);
  });

  test('a save does not bring back an admin readme that was deleted meanwhile', async () => {
    const { call, scope, docs } = await newRange();
    const base = await docs.write('admin', 'solution');
    await call(api.deleteAdminMarkdown, scope);
    await expect(docs.write('admin', 'more', base)).rejects.toMatchObject({ code: 'conflict' });
  });

  test('are stored alike whichever editor saved them, and must be text of at most 1 MB', async () => {
    const { docs } = await newRange();
    const windows = '\uFEFF# Café\r\n\r\nText\r\n';
    const forms = [
      windows,
      '#\u00A0Café\n\nText\n',
      '# Café\r\rText\r',
      Buffer.from(windows.slice(1), 'latin1'),
      Buffer.from(windows, 'utf16le'),
      Buffer.from(windows, 'utf16le').swap16(),
    ];
    for (const form of forms) {
      const stored = await (await docs.download(await docs.write('student', form))).arrayBuffer();
      expect(Buffer.from(stored).toString()).toBe('# Café\n\nText\n');
    }
    for (const notText of [Buffer.from('c3a9ff', 'hex'), Buffer.from('# Cafe', 'utf16le')])
      await expect(docs.write('student', notText)).rejects.toThrow('Save it as UTF-8');

    await docs.write('student', 'x'.repeat(MEGABYTE));
    await expect(docs.write('student', 'x'.repeat(MEGABYTE + 1))).rejects.toThrow(
      'File must be at most 1 MB',
    );
  });
});

describe('files', () => {
  test('come back byte for byte, and are gone once deleted', async () => {
    const { call, scope, docs } = await newRange();
    const bytes = Buffer.from(Array.from({ length: 300_000 }, (_, index) => index % 251));
    const id = await docs.upload(bytes, { fileName: 'a.pcap', name: 'Capture', description: 'Day one' });
    expect((await docs.list()).Documents).toMatchObject([
      { ID: id, Name: 'Capture', Description: 'Day one', FileName: 'a.pcap', Access: 'admin', Size: 300_000 },
    ]);
    expect(bytes.equals(Buffer.from(await (await docs.download(id)).arrayBuffer()))).toBe(true);

    await call(api.deleteFile, { ...scope, id });
    await expect(docs.download(id)).rejects.toMatchObject({ code: 'not_found' });
  });

  test('a Limited user gets no admin document, by any call', async () => {
    const range = await newRange();
    const { call, scope, docs } = range;
    const hidden = [await docs.upload('answers'), await docs.write('admin', 'solution')];
    const handout = await docs.upload('handout', { access: 'student' });
    const limited = await limitedUserOf(range);

    for (const reply of [await limited.docs.list(), await limited.call(getRange, scope)]) {
      expect(reply.Documents.map(({ ID }) => ID)).toEqual([handout]);
      expect(reply.Markdown.Admin).toBeUndefined();
    }
    for (const id of hidden)
      await expect(limited.docs.download(id)).rejects.toMatchObject({ code: 'not_found' });
    expect(await limited.docs.read(handout)).toBe('handout');

    await call(api.setFileAccess, { ...scope, id: handout, access: 'admin' });
    await expect(limited.docs.download(handout)).rejects.toMatchObject({ code: 'not_found' });
  });

  test("one's own range opens no other range's file, and a call names one owner", async () => {
    const [theirs, { call, scope }] = [await newRange(), await newRange()];
    const input = { ...scope, id: await theirs.docs.upload('secret'), access: 'student' } as const;
    for (const endpoint of [api.downloadDocument, api.setFileAccess, api.deleteFile])
      await expect(call(endpoint, input)).rejects.toMatchObject({ code: 'not_found' });
    for (const unclear of [{}, { ...scope, eventId: 'other' }])
      await expect(call(api.listDocuments, unclear)).rejects.toThrow('Give exactly one of');
  });

  test('a page or an SVG is only ever an attachment, under a name with no folder', async () => {
    const { docs } = await newRange();
    const served = async (fileName: string) =>
      Object.fromEntries(
        (await docs.download(await docs.upload('<script>1</script>', { fileName }))).headers,
      );
    const guarded = {
      'x-content-type-options': 'nosniff',
      'content-security-policy': expect.stringMatching(/^sandbox;/),
    };

    expect(await served('../../page.html')).toMatchObject({
      ...guarded,
      'content-type': 'application/octet-stream',
      'content-disposition': expect.stringMatching(/^attachment; filename="?page.html"?$/),
    });
    expect(await served('地図\r\n".svg')).toMatchObject({
      ...guarded,
      'content-type': 'image/svg+xml',
      'content-disposition': expect.stringMatching(/^attachment; .*%E5%9C%B0%E5%9B%B3___\.svg$/),
    });
  });

  test('an address takes no upload once its asker has lost the right to edit', async () => {
    const { organisationId, scope, docs } = await newRange();
    const [other, chief] = [
      await server.addUser({ organisationId, isManager: true }),
      await server.addUser({ organisationId, isManager: true }),
    ];
    const { UrlData } = await other.call(api.getUploadUrl, { ...scope, fileName: 'late.txt' });
    await chief.call(updateUser, { userId: other.userId, isManager: false });

    await expect(postUpload(UrlData, 'late')).rejects.toMatchObject({ code: 'range_not_found' });
    expect((await docs.list()).Documents).toEqual([]);
  });

  test('an address serves once, and not after its range is gone', async () => {
    const { call, scope } = await newRange();
    const address = async () => (await call(api.getUploadUrl, { ...scope, fileName: 'a' })).UrlData;
    const [used, late] = [await address(), await address()];
    await postUpload(used, 'first');
    await expect(postUpload(used, 'second')).rejects.toMatchObject({ code: 'conflict' });
    await finished(call, call(deleteRange, scope));
    await expect(postUpload(late, 'late')).rejects.toMatchObject({ code: 'range_not_found' });
  });
});

describe('copies', () => {
  const copy = (from: { vpcId: string }, to: { vpcId: string }, options?: { replace: boolean }) =>
    server.services.db.transaction().execute((tx) => copyDocuments(tx, from.vpcId, to.vpcId, options));

  test("replace the receiver's readme, and its files only when asked", async () => {
    const [from, to] = [await newRange(), await newRange()];
    await from.docs.write('student', 'new');
    await from.docs.upload('', { fileName: 'new' });
    await to.docs.write('student', 'old');
    await to.docs.upload('', { fileName: 'old' });
    const names = async () => (await to.docs.list()).Documents.map(({ Name }) => Name);

    await copy(from.scope, to.scope);
    expect(await textAt((await to.docs.list()).Markdown.Student.URL)).toBe('new');
    expect(await names()).toEqual(['new', 'old']);
    await copy(from.scope, to.scope, { replace: true });
    expect(await names()).toEqual(['new']);
  });

  test('share one file on disk, which goes when the last of them does', async () => {
    const stored = () => readdir(join(server.services.folder, 'files'));
    async function collect() {
      server.advanceClock(16 * 60_000);
      await collectFiles.run(server.services, {});
      return (await stored()).length;
    }
    const [from, to] = [await newRange(), await newRange()];
    const before = await collect();
    await from.docs.upload('shared');
    await copy(from.scope, to.scope);
    await finished(from.call, from.call(deleteRange, from.scope));

    expect(await collect()).toBe(before + 1);
    expect(await to.docs.read((await to.docs.list()).Documents[0]!.ID)).toBe('shared');
    await finished(to.call, to.call(deleteRange, to.scope));
    expect(await collect()).toBe(before);
  });
});
