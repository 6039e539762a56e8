import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, inject, test } from 'vitest';
import { folderOf, unified } from '../../../src/host/linux/cgroups.ts';
import { labelOf } from '../../../src/host/protocol.ts';
import { bareRange, startDaemon, type TestDaemon, work } from '../../support/daemon.ts';
import { asRoot } from '../../support/installation.ts';
import { requires } from '../../support/requirements.ts';
import { mountSmallDisk, type SmallDisk } from '../../support/small-disk.ts';
import { until } from '../../support/waiting.ts';

const MB = 2 ** 20;

let disk: SmallDisk;
let daemon: TestDaemon;
let range: Awaited<ReturnType<typeof bareRange>>;

if (requires(inject('machines').missing)) {
  beforeAll(async () => {
    disk = await mountSmallDisk();
    daemon = await startDaemon({ data: disk.data });
    range = await bareRange(daemon.provider);
  });
  afterAll(async () => {
    await daemon?.remove();
    await disk?.remove();
  });
}

const reserve = () => disk.space().size / 8;

function isPaused(systemId: string) {
  const group = folderOf('freezer', `/tiltyard-${labelOf(daemon.data)}/${range.rangeId}/${systemId}`);
  const state = readFileSync(join(group, unified ? 'cgroup.events' : 'freezer.state'), 'utf8');
  return /FROZEN|frozen 1/.test(state);
}

test('a full disk fails a snapshot and a resize, and keeps the system', async () => {
  const system = await range.add();
  const sum = await system.run('head -c 30M /dev/urandom >/srv/work; sync /srv/work; cksum /srv/work');
  await disk.leaveFree(reserve() + 10 * MB);

  await expect(system.save()).rejects.toThrow("The host's disk is too full");
  expect(await system.run('cksum /srv/work')).toBe(sum);
  for (const name of ['drafts', 'disks'])
    expect(
      await asRoot('find', join(daemon.data, 'host'), '-maxdepth', '2', '-path', `*/host/${name}/*`),
    ).toBe('');

  await expect(system.resize(9)).rejects.toThrow("The host's disk is too full");
  expect(await asRoot('ls', join(daemon.data, 'host/ranges', range.rangeId, system.id))).not.toContain('9g');
  await system.resize(8);
  expect(await system.run('cksum /srv/work')).toBe(sum);

  await disk.makeRoom();
  await system.rebuild({ savedDiskId: await system.save() });
  expect(await system.run('cksum /srv/work')).toBe(sum);
});

const WRITE = 'head -c 256K /dev/urandom >>/srv/log; sync /srv/log; sleep 0.05';
const keepWriting = (system) =>
  system.run(
    `touch /srv/log; setsid sh -c 'for n in $(seq 2000); do ${WRITE}; done' >/dev/null 2>&1 </dev/null &`,
  );

const shownPaused = async () => {
  const { systems } = await daemon.provider.observe(range.rangeId);
  return Object.keys(systems).filter((id) => systems[id]!.paused);
};

test('only the heavy writer is paused before the disk is full, and its own files can make room', async () => {
  const [writer, neighbour] = [await range.add(), await range.add()];
  await writer.run('echo my work >/root/work; head -c 200M /dev/zero >/srv/junk; sync /srv/junk');
  await neighbour.run(
    `setsid sh -c 'while sleep 0.5; do echo 1234 >>/srv/notes; sync /srv/notes; done' >/dev/null 2>&1 </dev/null &`,
  );
  await disk.leaveFree(reserve() / 2 - MB);
  await keepWriting(writer);

  await until('the writer is paused', () => isPaused(writer.id));
  expect(await shownPaused()).toEqual([writer.id]);
  expect(
    await neighbour.run(
      'for n in 1 2 3; do echo 1234 >>/srv/more; sync /srv/more; sleep 1; done; wc -c </srv/more',
    ),
  ).toBe('15');
  expect(await shownPaused()).toEqual([writer.id]);
  expect(disk.space().free).toBeGreaterThan(reserve() / 4);
  expect(await daemon.provider.machine!.shortage(1)).toContain('short of disk');
  expect(await daemon.provider.machine!.shortage(1, { haveDisks: true })).toBeUndefined();

  await daemon.provider.stopSystem(range.rangeId, writer.id, { graceful: true }, work);
  await writer.reboot();
  expect(await shownPaused()).toEqual([]);
  expect(await writer.run('rm /srv/junk /srv/log; sync /srv; cat /root/work')).toBe('my work');
  await until('the host has room', async () => !(await daemon.provider.machine!.shortage(1)));
  await neighbour.remove();
  await disk.makeRoom();
});

test('the guard outlives the daemon, and a paused system goes on once there is room', async () => {
  const writer = await range.add();
  await keepWriting(writer);
  await daemon.stop();
  await disk.leaveFree(reserve() / 2 - MB);
  await until('the writer is paused', () => isPaused(writer.id));

  daemon = await startDaemon({ data: disk.data });
  expect(await shownPaused()).toEqual([writer.id]);
  const size = await written();
  await disk.makeRoom();
  await until('the writer goes on', async () => (await shownPaused()).length === 0 && !isPaused(writer.id));
  await until('it has written more', async () => (await written()) > size);

  async function written() {
    const log = `/run/tiltyard/${labelOf(daemon.data)}/ranges/${range.rangeId}/${writer.id}/disk/upper/srv/log`;
    return Number(await asRoot('stat', '-c', '%s', log));
  }
});
