// Where the code and the data lie, and who runs them.
import { execFileSync } from 'node:child_process';
import { chmodSync, mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { contentsOf } from '../../src/cli/setup/release.ts';
import { labelOf } from '../../src/host/protocol.ts';
import { packagePath } from '../../src/os/package-root.ts';
import { putBlankDatabase } from '../support/blank-database.ts';
import { asRoot, hostingMissing, type Installation, startInstallation } from '../support/installation.ts';
import { leftoversOf } from '../support/leftovers.ts';
import { blankRange } from '../support/ranges.ts';
import { requires } from '../support/requirements.ts';
import { scratchFolder } from '../support/scratch.ts';
import { until } from '../support/waiting.ts';

requires(hostingMissing());

test('in a closed home folder the server is not root and cannot change the code, and a moved data folder keeps its ranges', async () => {
  const home = await scratchFolder('home');
  chmodSync(home, 0o700);
  const [code, before, after] = [join(home, 'tiltyard'), join(home, 'before'), join(home, 'after')];
  mkdirSync(code);
  execFileSync('cp', ['-r', '--parents', ...contentsOf(packagePath('.')), code], { cwd: packagePath('.') });
  execFileSync('sh', ['-c', 'echo private >diary; chmod 600 tiltyard/dist/server/server.js'], { cwd: home });
  await asRoot('chmod', '777', join(code, 'dist/host'));
  await putBlankDatabase(before);
  const start = (TILTYARD_DATA: string) =>
    startInstallation({ TILTYARD_DATA }, join(code, 'bin/tiltyard.js'));
  let installation = await start(before);
  onTestFinished(async () => {
    await installation.remove();
    await asRoot('rm', '-rf', '--one-file-system', home);
  });
  await installation.hostReady();

  const [uid, gid] = await Promise.all(
    ['-u', '-g'].map(async (which) => (await asRoot('id', which, 'tiltyard')).trim()),
  );
  const pid = (await asRoot('pgrep', '-u', uid!, '-f', `${code}/bin/tiltyard.js serve`)).trim();
  expect(readFileSync(`/proc/${pid}/status`, 'utf8')).toContain(`Uid:\t${uid}\t${uid}\t${uid}\t${uid}\n`);
  const asServer = (...command: string[]) =>
    asRoot('chroot', `--userspec=${uid}:${gid}`, `/proc/${pid}/root`, ...command);
  expect(await asServer('ls', home)).toBe('before\ntiltyard\n');
  for (const path of ['dist/host/daemon.js', 'dist/host/new.js', 'node_modules/new', 'new', '../new'])
    await expect(asServer('touch', join(code, path)), path).rejects.toThrow(/denied|Read-only/);
  expect((await fetch(installation.url)).status).toBe(200);

  const call: Installation['call'] = (...args) => installation.call(...args);
  const range = await blankRange(call);
  const system = await range.add();
  await range.output(system, 'echo kept >/root/note');
  const oldLabel = labelOf(before);
  await installation.kill('SIGINT');
  await asRoot('mv', before, after);
  installation = await start(after);

  await until('the system is back', () => range.output(system, 'echo up').catch(() => undefined));
  expect(await range.output(system, 'cat /root/note')).toBe('kept');
  await expect.poll(() => leftoversOf(oldLabel)).toEqual([]);
}, 600_000);
