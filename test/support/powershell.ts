import { execFile, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { mkdir, mkdtemp, rename, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import envPaths from 'env-paths';
import ssh2, { type ClientChannel } from 'ssh2';
import type { Client } from '../../src/contract/client.ts';
import { getSshKey } from '../../src/contract/ranges/lifecycle/endpoints.ts';
import { labelOf, socketPathOf } from '../../src/host/protocol.ts';
import { connectThroughDaemon } from '../../src/providers/local/daemon-client.ts';

const CACHE = envPaths('tiltyard-tests', { suffix: '' }).cache;
const PROGRAM = join(CACHE, 'powershell');

export function powerShellMissing() {
  if (existsSync(PROGRAM) || !spawnSync('micromamba', ['--version']).error) return undefined;
  return "micromamba, which fetches conda-forge's PowerShell, is not on the PATH";
}

async function fetchOnce() {
  if (existsSync(PROGRAM)) return;
  await mkdir(CACHE, { recursive: true });
  const scratch = await mkdtemp(join(CACHE, 'fetching-'));
  const prefix = join(scratch, 'prefix');
  try {
    const from = ['--override-channels', '--channel', 'conda-forge'];
    await promisify(execFile)('micromamba', ['create', '--yes', '--prefix', prefix, ...from, 'powershell']);
    await rename(join(prefix, 'powershell'), PROGRAM);
  } finally {
    await rm(scratch, { recursive: true });
  }
}

// The light image has no ICU, which .NET can do without.
const UNPACK = String.raw`mkdir -p /opt/powershell && tar -xoC /opt/powershell &&
  printf '#!/bin/sh\nDOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1 exec /opt/powershell/pwsh "$@"\n' >/usr/local/bin/pwsh &&
  chmod 755 /usr/local/bin/pwsh`;

/** Copies PowerShell into a running system over SSH, since ranges under test have no way out. */
export async function installPowerShell(
  { call, data }: { call: Client; data: string },
  VpcId: string,
  address: string,
) {
  await fetchOnce();
  const { Key } = await call(getSshKey, { VpcId, Type: 'pem' });
  const connection = await connectThroughDaemon(socketPathOf(labelOf(data)), 'dial', {
    rangeId: VpcId,
    address,
    port: 22,
  });
  const client = new ssh2.Client().connect({ sock: connection, username: 'root', privateKey: Key });
  try {
    await once(client, 'ready');
    const shell = await promisify<string, ClientChannel>(client.exec.bind(client))(UNPACK);
    spawn('tar', ['-cC', PROGRAM, '.']).stdout.pipe(shell).resume();
    shell.stderr.pipe(process.stderr);
    const [code] = await once(shell, 'close');
    if (code !== 0) throw new Error(`Unpacking PowerShell ended with ${code}`);
  } finally {
    client.end();
  }
}
