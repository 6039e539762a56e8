import { afterEach, expect, test } from 'vitest';
import { blankRange, ended, finished } from '../../../../test/support/ranges.ts';
import { useTestServer } from '../../../../test/support/server.ts';
import { snapshotOf } from '../../../../test/support/templates.ts';
import { deleteRange, MAX_SUBNETS, setPower } from '../../../contract/ranges/lifecycle/endpoints.ts';
import { saveSubnet } from '../../../contract/ranges/network/endpoints.ts';
import { listScripts, saveScript } from '../../../contract/ranges/scripts/endpoints.ts';
import * as api from '../../../contract/ranges/snapshots/endpoints.ts';
import { deleteSystem } from '../../../contract/ranges/systems/endpoints.ts';

const server = useTestServer();
afterEach(() => void (server.provider.before = undefined));

async function setUp() {
  const { call, organisationId } = await server.addUser({ isManager: true });
  const range = await blankRange(call);
  const { VpcId } = range;
  const web = await range.add({ Name: 'web' });
  return {
    call,
    organisationId,
    range,
    VpcId,
    web,
    take: (InstanceId?: string) => call(api.takeSnapshot, { VpcId, InstanceId, CustomerName: 'Test' }),
    revert: (SnapId: string, InstanceId?: string) =>
      finished(call, call(api.revertToSnapshot, { VpcId, SnapId, InstanceId })),
    diskOf: (id: string) => server.provider.system(VpcId, id)!.spec.savedDiskId,
  };
}

const saving = ({ verb }: { verb: string }) => verb === 'saveDisks';

test('a snapshot is pending and its systems are snapshotting until the disks are saved', async () => {
  const { call, range, web, take } = await setUp();
  const { reached, release } = server.provider.hold(saving);
  const started = await take();
  await reached;
  expect((await range.system(web)).State).toBe('snapshotting');
  expect((await range.read()).Snapshots).toMatchObject([
    { SnapId: 'original', Pending: false },
    { SnapId: expect.stringMatching(/^fsnap-/), Pending: true },
  ]);
  await expect(call(api.revertToSnapshot, { VpcId: range.VpcId, SnapId: 'original' })).rejects.toThrow(
    'still being saved',
  );

  release();
  await finished(call, started);
  expect((await range.system(web)).State).toBe('running');
  expect((await range.read()).Snapshots[1]).toMatchObject({ Pending: false, Bytes: 4096 });
});

test('a snapshot waits for a system that is still booting, and survives a restart of the server', async () => {
  const { call, range, take } = await setUp();
  const booting = server.provider.hold(({ verb }) => verb === 'awaitSystem');
  await range.beginAdding({ Name: 'late' });
  await booting.reached;
  const started = await take();
  await server.restart();
  expect(server.provider.calls.filter((each) => saving(each) && each.rangeId === range.VpcId)).toEqual([]);

  booting.release();
  await finished(call, started);
  expect((await range.read()).Snapshots[1]).toMatchObject({ Pending: false, Bytes: 2 * 4096 });
});

test('a revert changes the disk, keeps the power, and goes back to the image for `original`', async () => {
  const { call, range, VpcId, web, revert, diskOf } = await setUp();
  const SnapId = await snapshotOf(call, VpcId, web);
  expect(SnapId).toMatch(/^csnap-/);
  await revert(SnapId, web);
  expect(server.provider.disks).toContain(diskOf(web));

  await finished(call, call(setPower, { VpcId, Power: 'off', InstanceIds: [web] }));
  await revert('original');
  expect(diskOf(web)).toBeNull();
  expect((await range.system(web)).State).toBe('stopped');
});

test('a full revert removes what was added and restores what was deleted, as its preview says', async () => {
  const { call, range, VpcId, web, revert, diskOf } = await setUp();
  const before = await range.system(web);
  const SnapId = await snapshotOf(call, VpcId);
  await finished(call, call(deleteSystem, { VpcId, InstanceId: web }));
  const usurper = await range.add({ Name: 'usurper', Hostname: 'web', IpAddress: before.IpAddress });

  expect(await call(api.previewRevert, { VpcId, SnapId })).toMatchObject({
    Reverted: [],
    Restored: [{ Name: 'web' }],
    Removed: [{ Name: 'usurper' }],
  });
  await revert(SnapId);
  expect(await range.system(web)).toMatchObject({
    Hostname: 'web',
    IpAddress: before.IpAddress,
    State: 'running',
  });
  expect(server.provider.system(VpcId, usurper)).toBeUndefined();
  expect(server.provider.disks).toContain(diskOf(web));

  await revert('original', web);
  expect(diskOf(web)).toBeNull();
});

test('a restored system gives way to one that stayed and has taken its hostname', async () => {
  const { call, range, VpcId, web, revert } = await setUp();
  const other = await range.add({ Name: 'other' });
  const SnapId = await snapshotOf(call, VpcId);
  await finished(call, call(deleteSystem, { VpcId, InstanceId: web }));
  await server.services.db.updateTable('systems').set({ hostname: 'web' }).where('id', '=', other).execute();
  await revert(SnapId);
  expect((await range.system(web)).Hostname).toBe('web-2');
});

test('a system that is restored to a stopped range stays off until the range starts', async () => {
  const { call, range, VpcId, web, revert } = await setUp();
  const SnapId = await snapshotOf(call, VpcId);
  await finished(call, call(deleteSystem, { VpcId, InstanceId: web }));
  await finished(call, call(setPower, { VpcId, Power: 'off' }));
  await revert(SnapId);
  expect([(await range.read()).State, (await range.system(web)).State]).toEqual(['Stopped', 'stopped']);

  await finished(call, call(setPower, { VpcId, Power: 'on' }));
  expect((await range.system(web)).State).toBe('running');
});

test('a restored script does not wait for one that has come to wait for it', async () => {
  const { call, range, VpcId, web, revert } = await setUp();
  const [db, mail] = [await range.add({ Name: 'db' }), await range.add({ Name: 'mail' })];
  const script = (InstanceId: string, After: string[]) =>
    call(saveScript, { VpcId, InstanceId, Type: 'ssh', Source: 'true', After });
  await script(web, [db, mail]);
  const SnapId = await snapshotOf(call, VpcId);
  await script(web, []);
  await script(db, [web]);
  await finished(call, call(deleteSystem, { VpcId, InstanceId: web }));
  await revert(SnapId);

  const { Scripts } = await call(listScripts, { VpcId });
  expect(Scripts).toMatchObject([
    { InstanceId: db, After: [web] },
    { InstanceId: web, After: [mail] },
  ]);
});

test('a deleted subnet comes back with its system, but not beyond the most that a range may have', async () => {
  const { call, range, VpcId, revert } = await setUp();
  const addSubnet = async (n: number) =>
    (await call(saveSubnet, { VpcId, Subnet: { Name: `net${n}`, CidrBlock: `10.10.${100 + n}.0/24` } }))
      .SubnetId;
  const deleteSubnet = (SubnetId: string) => call(saveSubnet, { VpcId, SubnetId, Subnet: {}, Delete: true });
  let SubnetId = await addSubnet(0);
  const inner = await range.add({ Name: 'inner', SubnetId });
  const SnapId = await snapshotOf(call, VpcId);
  await finished(call, call(deleteSystem, { VpcId, InstanceId: inner }));
  await deleteSubnet(SubnetId);
  for (let n = (await range.read()).Subnets.length; n < MAX_SUBNETS; n += 1) SubnetId = await addSubnet(n);

  await expect(revert(SnapId)).rejects.toMatchObject({ code: 'conflict' });
  await deleteSubnet(SubnetId);
  await revert(SnapId);
  expect((await range.system(inner)).IpAddress).toMatch(/^10\.10\.100\./);
});

test('parallel requests cannot pass the limit, in which `original` counts', async () => {
  const { call, range, VpcId, take } = await setUp();
  const outcomes = await Promise.allSettled(Array.from({ length: 7 }, () => finished(call, take())));
  const refusals = outcomes.flatMap((outcome) => (outcome.status === 'rejected' ? outcome.reason.code : []));
  expect(refusals).toEqual(Array(3).fill('snapshot_limit'));

  const { Snapshots, FullLabSnapLimit } = await range.read();
  expect([Snapshots.length, FullLabSnapLimit]).toEqual([5, 5]);
  await expect(call(api.deleteFullSnapshot, { VpcId, SnapId: 'original' })).rejects.toThrow(
    'cannot be deleted',
  );
  await call(api.deleteFullSnapshot, { VpcId, SnapId: Snapshots[1]!.SnapId });
  await finished(call, take());
});

test('a full disk fails the snapshot and keeps the system', async () => {
  const { call, range, VpcId, web, take } = await setUp();
  server.provider.before = (each) => saving(each) && Promise.reject(new Error('No space left on device'));
  const started = await take();
  expect(await ended(call, started)).toMatchObject({ Status: 'failed', Failure: 'No space left on device' });

  expect(await range.read()).toMatchObject({
    State: 'Running',
    Snapshots: [{}, { Failure: 'No space left on device' }],
  });
  expect((await range.system(web)).State).toBe('running');
  await expect(call(api.revertToSnapshot, { VpcId, SnapId: started.SnapId })).rejects.toThrow(
    'This snapshot failed',
  );
});

test('a snapshot beyond the storage limit fails, and its disk is removed', async () => {
  const { call, organisationId, VpcId, web, take } = await setUp();
  const limit = (bytes: number) =>
    server.services.db
      .updateTable('organisations')
      .set({ storageLimitGb: bytes / 1024 ** 3 })
      .where('id', '=', organisationId)
      .execute();
  await limit(6000);
  await snapshotOf(call, VpcId, web);
  const kept = new Set(server.provider.disks);

  expect((await ended(call, take(web))).Failure).toContain('storage limit');
  await expect.poll(() => [...server.provider.disks].filter((disk) => !kept.has(disk))).toEqual([]);
  await limit(4096);
  await expect(take(web)).rejects.toMatchObject({ code: 'storage_limit' });
});

test.each(['system', 'range'])('deleting the %s wins over a snapshot in progress', async (what) => {
  const { call, VpcId, web, take } = await setUp();
  const { reached } = server.provider.hold(saving);
  const started = await take();
  await reached;
  await finished(
    call,
    what === 'range' ? call(deleteRange, { vpcId: VpcId }) : call(deleteSystem, { VpcId, InstanceId: web }),
  );
  expect((await ended(call, started)).Status).toBe(what === 'range' ? 'cancelled' : 'failed');
});

test('a saved disk is removed once neither a snapshot nor a system names it', async () => {
  const { call, VpcId, web, revert, diskOf } = await setUp();
  const unused = await snapshotOf(call, VpcId, web);
  const unusedDisk = [...server.provider.disks].at(-1);
  const used = await snapshotOf(call, VpcId, web);
  await revert(used, web);
  const usedDisk = diskOf(web);

  for (const SnapId of [used, unused])
    await call(api.deleteSystemSnapshot, { VpcId, SnapId, InstanceId: web });
  await expect.poll(() => server.provider.disks).not.toContain(unusedDisk);
  expect(server.provider.disks).toContain(usedDisk);
  await finished(call, call(deleteRange, { vpcId: VpcId }));
  await expect.poll(() => server.provider.disks).not.toContain(usedDisk);
});

test("one system's snapshot is not for another system or range", async () => {
  const { call, range, VpcId, web } = await setUp();
  const other = await range.add({ Name: 'other' });
  const SnapId = await snapshotOf(call, VpcId, web);
  const elsewhere = await blankRange(call);
  for (const input of [{ VpcId, InstanceId: other }, { VpcId }, { VpcId: elsewhere.VpcId }])
    await expect(call(api.revertToSnapshot, { ...input, SnapId })).rejects.toMatchObject({
      code: 'not_found',
    });
});
