import { renameSync } from 'node:fs';
import { basename, join } from 'node:path';
import { syncFolder } from '../../os/durable-file.ts';
import { run } from '../../os/run.ts';
import { KINDS } from '../kinds.ts';
import { createLayout, namesIn, pinRootFolder } from '../layout.ts';
import { createLocks } from '../locks.ts';
import { labelOf } from '../protocol.ts';
import { readRecord } from '../records.ts';
import type { SystemRecord } from '../storage/disk.ts';
import { FOLDS_SUFFIX, unfoldTree } from '../storage/folds.ts';
import { createLayerStore, flushFileSystem, removeTree } from '../storage/layers.ts';
import { SYSTEMS, TAR_OPTIONS } from './archive.ts';

async function unpackInto(state: string, label: string, archive: string, log: (line: string) => void) {
  const extract = ['--extract', '--gzip', '--ignore-zeros', '--force-local', '--warning=no-timestamp'];
  await run([
    'tar',
    ...extract,
    ...TAR_OPTIONS,
    '--no-overwrite-dir',
    `--file=${archive}`,
    `--directory=${state}`,
  ]);

  const layout = createLayout(label, state);
  const layers = createLayerStore(layout, createLocks());
  for (const list of namesIn(layers.folder).filter((name) => name.endsWith(FOLDS_SUFFIX)))
    await unfoldTree(layers.pathOf(basename(list, FOLDS_SUFFIX)));
  for (const rangeId of namesIn(join(state, SYSTEMS))) {
    for (const name of namesIn(join(state, SYSTEMS, rangeId))) {
      const record = readRecord<SystemRecord>(join(state, SYSTEMS, rangeId, name));
      const system = layout.range(rangeId).system(basename(name, '.json'));
      if (!record) continue;
      const spec = { ...record.spec, ownsSavedDisk: true };
      await KINDS[spec.kind].ensureDisk(layers, system, spec, () => record, log);
    }
  }
  await removeTree(join(state, SYSTEMS));
  await flushFileSystem(state);
}

/** Makes the daemon's part of an empty data folder, whole or not at all. Each system gets an empty writable layer. */
export async function unpackBackup(data: string, archive: string, log: (line: string) => void) {
  const label = labelOf(data);
  if (createLayout(label, '').runningRangeIds().length > 0)
    throw new Error(
      `An earlier installation in ${data} still has ranges running. End them with \`tiltyard host clean\`.`,
    );

  const draft = join(data, 'host.restoring');
  await removeTree(draft);
  try {
    await unpackInto(pinRootFolder(draft), label, archive, log);
    renameSync(draft, join(data, 'host'));
    await syncFolder(data);
  } finally {
    await removeTree(draft);
  }
}
