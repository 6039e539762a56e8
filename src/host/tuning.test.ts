import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { loadModules } from './tuning.ts';

// A stand-in for modprobe and its settings. `test/vm/cgroup-v2.test.ts` has the real module loaded.
test.for([
  ['we load br_netfilter', false, '0'],
  ['the host had loaded it', true, '1'],
] as const)(
  "when %s, the host's own bridges are filtered as they were before",
  async ([, wasLoaded, filtered]) => {
    const folder = mkdtempSync(join(tmpdir(), 'tiltyard-modules-'));
    onTestFinished(() => rmSync(folder, { recursive: true }));
    const settings = join(folder, 'bridge');
    const files = ['iptables', 'ip6tables', 'arptables'].map((name) =>
      join(settings, `bridge-nf-call-${name}`),
    );
    const script = `#!/bin/sh\nmkdir -p ${settings}; printf 1 | tee ${files.join(' ')}`;
    writeFileSync(join(folder, 'modprobe'), script, { mode: 0o755 });
    vi.stubEnv('PATH', `${folder}:${process.env.PATH}`);
    if (wasLoaded) mkdirSync(settings);

    await loadModules(settings);
    expect(files.map((file) => readFileSync(file, 'utf8'))).toEqual([filtered, filtered, filtered]);
  },
);
