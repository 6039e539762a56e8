import { once } from 'node:events';
import { existsSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { messageOf } from '../os/errors.ts';
import { tryLock } from '../os/lock.ts';
import { SYSTEM_PATH } from '../os/run.ts';
import { waitUntil } from '../os/wait.ts';
import { type Caller, createCalls } from './calls.ts';
import { allPassed, checkHost, warned } from './checks.ts';
import { releaseIdBlock, releaseIdBlocks } from './id-blocks.ts';
import { createCatalog } from './images/catalog.ts';
import { kindOf } from './kinds.ts';
import { createLayout, type Layout, pinRootFolder, runFolderOf } from './layout.ts';
import { clearRunning } from './leftovers.ts';
import { thaw } from './linux/cgroups.ts';
import { listen } from './listener.ts';
import { createLocks, type WithLocks } from './locks.ts';
import { startMonitor } from './monitor.ts';
import { formerLabel, noteWhereabouts } from './moved-folder.ts';
import { readRouter } from './network/router.ts';
import { endOrphans } from './orphans.ts';
import { type DaemonEvent, labelOf, socketPathOf } from './protocol.ts';
import { isPausedForSpace } from './storage/disk-guard.ts';
import { removeStaleDisks } from './storage/disk.ts';
import { postGuardRelief } from './storage/guard-relief.ts';
import { createLayerStore } from './storage/layers.ts';
import { createSavedDisks } from './storage/saved-disks.ts';
import { capRanges, tuneKernel } from './tuning.ts';
import { createAccelerator } from './vms/accelerator.ts';
import { adoptClaim } from './vms/memory.ts';
import { resumeIfPaused } from './vms/pause.ts';

interface DaemonOptions {
  data: string;
  cache: string;
  /** The account that may call it, besides root. */
  serverUid: number;
  /** Words for the operator. */
  tell: (line: string) => void;
}

/** Becomes the installation's one daemon, if the last one is gone or goes within a moment. */
async function takeOver(label: string) {
  // What it runs must not depend on who started it.
  process.env.PATH = SYSTEM_PATH;
  process.env.LC_ALL = 'C';
  process.umask(0o022);
  mkdirSync(join(runFolderOf(label), 'ranges'), { recursive: true });
  const locked = await waitUntil(() => tryLock(join(runFolderOf(label), 'lock')) !== undefined, 5000);
  if (locked) await endOrphans(label);
  return locked;
}

/** The last daemon may have died in the middle of a snapshot, a revert or an import. */
async function mendInterrupted(layout: Layout, withLocks: WithLocks, failed: (error: unknown) => void) {
  for (const range of layout.runningRangeIds().map(layout.range)) {
    if (!readRouter(range) && range.systemIds().length === 0) {
      await clearRunning(range);
      await releaseIdBlock(range);
    }
    for (const system of range.systemIds().map(range.system)) {
      if (!isPausedForSpace(system)) thaw(system.group);
      adoptClaim(system);
      // A guest can be slow to answer, and only its own system need wait for that.
      withLocks([`${range.id}/${system.id}`], () => resumeIfPaused(system)).catch(failed);
    }
  }
  for (const range of layout.rangeIds().map(layout.range))
    for (const system of range.systemIds().map(range.system))
      withLocks([`${range.id}/${system.id}`], () => removeStaleDisks(system)).catch(failed);
}

/** Calls `action` once, a moment after the first of a burst. */
function soon(delayMs: number, action: () => void) {
  let timer: NodeJS.Timeout | undefined;
  return () => {
    timer ??= setTimeout(() => {
      timer = undefined;
      action();
    }, delayMs);
  };
}

const DISK_FULL = warned(
  'Disk space',
  'The disk is nearly full. Systems that write heavily are paused, so that the database keeps working.',
  'Reboot a paused system and delete files in it, or delete ranges, snapshots or templates. Paused systems go on by themselves once there is room.',
);

/**
 * Runs until the process ends. It keeps nothing in memory that matters and needs no shutdown:
 * machines run on without it, and the next daemon finds them.
 */
export async function runDaemon({ data, cache, serverUid, tell }: DaemonOptions) {
  const label = labelOf(data);
  if (!(await takeOver(label))) throw new Error('Another host daemon is serving this data folder');
  await tuneKernel(tell);
  const checks = checkHost(data, { modulesTried: true });
  const failed = (error: unknown) => tell(`The host daemon met an error: ${messageOf(error)}`);

  const layout = createLayout(label, pinRootFolder(join(data, 'host')));
  if ((await cleanFormerPlace(data, layout.state)) > 0)
    tell('The data folder has moved, so its ranges were shut down. Those that were on start again.');
  await noteWhereabouts(data, layout.state);
  const withLocks = createLocks();
  const layers = createLayerStore(layout, withLocks);
  const tidy = soon(1000, () => void layers.collect().catch(failed));

  const watchers = new Set<Caller>();
  const broadcast = (event: DaemonEvent) => watchers.forEach((watcher) => watcher.emit(event));
  let diskFull = false;
  const status = (): DaemonEvent => ({
    type: 'status',
    status: {
      checks: diskFull ? [...checks, DISK_FULL] : checks,
      images: catalog.list(),
      emulates: accelerator.emulates(),
    },
  });
  const statusChanged = soon(250, () => broadcast(status()));
  const catalog = createCatalog(layout, layers, cache, statusChanged);
  const accelerator = createAccelerator(layout, statusChanged);

  if (allPassed(checks)) {
    capRanges(layout.group);
    await postGuardRelief(layout, failed);
    await mendInterrupted(layout, withLocks, failed);
    await layers.collect().catch(failed);
    catalog.buildMissing();
    startMonitor(layout, withLocks, {
      failed,
      rangeChanged: (rangeId) => broadcast({ type: 'range', rangeId }),
      diskFull(full) {
        diskFull = full;
        statusChanged();
      },
    });
  }

  async function watch(_input: unknown, caller: Caller) {
    if (caller.signal.aborted) return;
    watchers.add(caller);
    caller.emit(status());
    await once(caller.signal, 'abort');
    watchers.delete(caller);
  }

  const savedDisks = createSavedDisks(layout, layers);
  await listen(
    socketPathOf(label),
    serverUid,
    createCalls({ layout, withLocks, layers, catalog, savedDisks, accelerator, watch, tidy }),
  );
}

/** One that cannot be shut down is ended with the rest. */
async function shutDownSystems(layout: Layout) {
  const ranges = layout.runningRangeIds().map(layout.range);
  const systems = ranges.flatMap((range) => range.systemIds().map(range.system));
  const { signal } = new AbortController();
  await Promise.allSettled(
    systems.map(async (system) => kindOf(system).stop(system, true, signal, () => {})),
  );
}

/** Gives the number of ranges that were running. */
async function endAll(layout: Layout, shutDown: boolean) {
  const ranges = layout.runningRangeIds().length;
  if (shutDown) await shutDownSystems(layout);
  await clearRunning(layout);
  releaseIdBlocks(`${layout.label}/`);
  return ranges;
}

/** Systems that ran while their data folder was moved still hold its disks. */
async function cleanFormerPlace(data: string, state: string) {
  const label = formerLabel(data, state);
  if (!label) return 0;
  if (!(await takeOver(label)))
    throw new Error('This data folder was moved while its server was running. Stop that server first');
  return endAll(createLayout(label, state), true);
}

/** Ends everything that an installation has running. Its disks stay, so its ranges can start again. */
export async function cleanHost(data: string, { shutDown = false } = {}) {
  const label = labelOf(data);
  if (!(await takeOver(label)))
    throw new Error('This installation is running. Stop it first, or it would start its ranges again');
  const state = existsSync(join(data, 'host')) ? pinRootFolder(join(data, 'host')) : undefined;
  const leftBehind = state ? await cleanFormerPlace(data, state) : 0;
  return { ranges: leftBehind + (await endAll(createLayout(label, state ?? ''), shutDown && !!state)) };
}
