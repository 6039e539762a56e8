import { sql } from 'kysely';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { documentsOf } from '../../../../test/support/documents.ts';
import { beginImport, imported } from '../../../../test/support/imports.ts';
import { blankRange, ended, finished } from '../../../../test/support/ranges.ts';
import { useTestServer } from '../../../../test/support/server.ts';
import { rangeFrom, snapshotOf, templateOf } from '../../../../test/support/templates.ts';
import { getStatus } from '../../../contract/installation/operator/status.ts';
import { deleteFile } from '../../../contract/ranges/documents/endpoints.ts';
import { followImport, listImports } from '../../../contract/ranges/images/imports.ts';
import { deleteRange, retryRange, setPower } from '../../../contract/ranges/lifecycle/endpoints.ts';
import { revertToSnapshot } from '../../../contract/ranges/snapshots/endpoints.ts';
import { saveSystemSpecs } from '../../../contract/ranges/systems/settings.ts';
import diskAccounts from '../../platform/database/migrations/disk-accounts.ts';
import { storedBytesOf } from './storage.ts';

const server = useTestServer();

afterEach(() => {
  server.provider.before = undefined;
  vi.restoreAllMocks();
});

async function aRange() {
  const user = await server.addUser({ isManager: true, isOperator: true });
  const { db } = server.services;
  return {
    ...user,
    url: server.url,
    range: await blankRange(user.call),
    stored: () => storedBytesOf(db, user.organisationId),
    limit: (bytes: number) =>
      db
        .updateTable('organisations')
        .set({ storageLimitGb: bytes / 2 ** 30 })
        .where('id', '=', user.organisationId)
        .execute(),
  };
}

function failOnce(verb: string, message: string) {
  server.provider.before = (call) => {
    if (call.verb !== verb) return;
    server.provider.before = undefined;
    throw new Error(message);
  };
}

describe('a resize that fails', () => {
  test.for([
    ['on', 'ensureSystem', { DiskSize: 20 }, 'running'],
    ['off', 'ensureSystem', { DiskSize: 20 }, 'stopped'],
    ['on', 'startSystem', { Type: 'medium' }, 'running'],
  ] as const)('of a system that is %s, at %s, is undone and reported', async ([Power, verb, size, State]) => {
    const { call, range } = await aRange();
    const [{ VpcId }, InstanceId] = [range, await range.add({ Type: 'small', DiskSize: 8 })];
    await finished(call, call(setPower, { VpcId, InstanceIds: [InstanceId], Power }));
    failOnce(verb, 'No room');

    expect(await ended(call, call(saveSystemSpecs, { VpcId, InstanceId, ...size }))).toMatchObject({
      Status: 'failed',
      Failure: expect.stringMatching(/keeps its former size\. No room$/),
    });
    expect(await range.system(InstanceId)).toMatchObject({ State, Type: 'small', DiskSize: 8 });
    expect(server.provider.system(VpcId, InstanceId)!.spec).toMatchObject({ diskGb: 8, ramGb: 1 });
  });

  test('after the disk has grown leaves it grown, and one that succeeded is never undone', async () => {
    const { call, range } = await aRange();
    const [{ VpcId }, InstanceId] = [range, await range.add({ Type: 'small', DiskSize: 8 })];
    await finished(call, call(saveSystemSpecs, { VpcId, InstanceId, Type: 'medium' }));
    failOnce('startSystem', 'No luck');
    await ended(call, call(saveSystemSpecs, { VpcId, InstanceId, DiskSize: 20 }));
    expect(await range.system(InstanceId)).toMatchObject({
      State: 'launch failed',
      Type: 'medium',
      DiskSize: 20,
    });
  });
});

test('a system that its host has paused shows that, and its neighbour does not', async () => {
  const { call, range } = await aRange();
  const [{ VpcId }, writer, neighbour] = [range, await range.add(), await range.add()];
  async function pause(paused: boolean, State: string) {
    server.provider.system(VpcId, writer)!.paused = paused;
    server.provider.emit({ type: 'range', rangeId: VpcId });
    await expect.poll(() => range.system(writer)).toMatchObject({ State });
  }
  await pause(true, 'paused');
  expect(await range.system(neighbour)).toMatchObject({ State: 'running' });
  await expect(range.output(writer, 'true')).rejects.toThrow("filling the host's disk");
  await pause(false, 'running');

  await pause(true, 'paused');
  await finished(call, call(setPower, { VpcId, InstanceIds: [writer], Power: 'off' }));
  expect(await range.system(writer)).toMatchObject({ State: 'stopped' });
});

test("only a virtual machine's own snapshot brings its TPM back", async () => {
  const user = await aRange();
  const { call, range } = user;
  const { ImageId } = await imported(user, { Name: 'Lab', Contents: 'disk', Tpm: true });
  await range.add({ ImageId });
  const copy = await rangeFrom(call, await templateOf(call, range.VpcId));
  const [{ VpcId }, InstanceId] = [copy, (await copy.systemIds())[0]!];
  const owns = () => server.provider.system(VpcId, InstanceId)!.spec.ownsSavedDisk ?? false;
  expect(owns()).toBe(false);

  await finished(
    call,
    call(revertToSnapshot, { VpcId, InstanceId, SnapId: await snapshotOf(call, VpcId, InstanceId) }),
  );
  expect(owns()).toBe(true);
  await finished(call, call(revertToSnapshot, { VpcId, SnapId: 'original' }));
  expect(owns()).toBe(false);
});

describe('the storage limit', () => {
  const BY_REFERENCE = { ImageId: undefined, ImageAmi: 'team/app:1' };
  const pullsOf = (bytes: number) =>
    vi.spyOn(server.provider, 'importImage').mockImplementation(async (diskId) => {
      server.provider.disks.add(diskId);
      return { bytes };
    });

  test('counts a pulled image while it is used, and refuses one that does not fit', async () => {
    const { call, range, stored, limit } = await aRange();
    const pulls = pullsOf(6000);
    await limit(10_000);
    await range.add(BY_REFERENCE);
    expect(await stored()).toBe(6000);

    const { Failure } = await ended(call, range.beginAdding(BY_REFERENCE));
    expect(Failure).toContain("exceeds your organisation's storage limit");
    expect([await stored(), server.provider.disks.has(pulls.mock.lastCall![0])]).toEqual([6000, false]);
    await limit(12_000);
    await finished(call, call(retryRange, { VpcId: range.VpcId }));
    await expect(range.beginAdding(BY_REFERENCE)).rejects.toMatchObject({ code: 'storage_limit' });

    await finished(call, call(deleteRange, { vpcId: range.VpcId }));
    await expect.poll(stored).toBe(0);
  });

  test('counts the pulls that were made before it did', async () => {
    const { range, organisationId } = await aRange();
    pullsOf(6000);
    await range.add(BY_REFERENCE);
    const tx = await server.services.db.startTransaction().execute();
    try {
      await sql`alter table systems drop column size_before; alter table saved_disks drop column pulled_by`.execute(
        tx,
      );
      await sql.raw(diskAccounts).execute(tx);
      expect(await storedBytesOf(tx, organisationId)).toBe(6000);
    } finally {
      await tx.rollback().execute();
    }
  });

  test('counts a document once however many hold it, and refuses one that does not fit', async () => {
    const { call, range, stored, limit } = await aRange();
    const documents = documentsOf(call, { vpcId: range.VpcId });
    await limit(1000);
    const id = await documents.upload('x'.repeat(600));
    await expect(documents.upload('y'.repeat(401))).rejects.toMatchObject({ code: 'storage_limit' });
    await documents.write('student', 'z'.repeat(2000));
    await templateOf(call, range.VpcId);
    expect(await stored()).toBe(600);

    await call(deleteFile, { vpcId: range.VpcId, id });
    expect(await stored()).toBe(600);
  });
});

test('an import that fails is on the status page, and is shown to its owner until it is made good', async () => {
  const [user, stranger] = [await aRange(), await aRange()];
  const DISK = { Name: 'Old lab', Contents: 'disk' } as const;
  const listed = async ({ call } = user) => (await call(listImports, {})).Imports;
  const { reached, release } = server.provider.hold(({ verb }) => verb === 'importImage');
  const running = await beginImport(user, { ...DISK, Name: 'Slow' });
  await reached;
  expect(await listed()).toEqual([{ ImageId: running, Name: 'Slow' }]);
  expect((await user.call(getStatus, {})).Running.Work).toContainEqual(
    expect.objectContaining({ Title: 'Import the image Slow' }),
  );
  release();
  await followImport(user.call, running);

  failOnce('importImage', 'The image is encrypted');
  await expect(imported(user, DISK)).rejects.toThrow('encrypted');
  expect((await user.call(getStatus, {})).Failures.Work).toContainEqual(
    expect.objectContaining({ Title: 'Import the image Old lab', Detail: 'The image is encrypted' }),
  );
  expect(await listed()).toMatchObject([{ Name: 'Old lab', Failure: 'The image is encrypted' }]);
  expect(await listed(stranger)).toEqual([]);
  await imported(user, DISK);
  expect(await listed()).toEqual([]);
});
