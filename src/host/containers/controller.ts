// Ansible's controller: a sandbox whose files are the `ansible` image and whose network is a range's router's.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { gatewayOf } from '../../contract/ranges/network/addresses.ts';
import { relayPlaybookOutput } from '../../os/playbook-output.ts';
import { idBlockOf, releaseIdBlock } from '../id-blocks.ts';
import type { RangePlace } from '../layout.ts';
import { clearRunning } from '../leftovers.ts';
import { mountMapped } from '../linux/mounts.ts';
import { mount } from '../linux/syscalls.ts';
import { routerWithAdminBox } from '../network/dial.ts';
import type { LayerStore } from '../storage/layers.ts';
import type { Layer } from '../storage/manifest.ts';
import { readBoot, SSH_PORT, sshPortOf } from './boot-record.ts';
import { prepareSandbox } from './sandbox.ts';

interface Job {
  range: RangePlace;
  /** A place of its own, so that its ids are not those of the range's systems. */
  place: RangePlace;
  image: Layer[];
  command: string[];
  input: Buffer;
  timeLimitSeconds: number;
  signal: AbortSignal;
  log: (line: string) => void;
}

const MS_READ_ONLY_NOSUID_NODEV = 7;
const GRACE_SECONDS = 30;

/** Writes the two files that the image looks for in /run, and becomes the job. */
const ATTACH = `
mkdir /run/tiltyard
printf '%s\\n' "$1" >/run/tiltyard/resolv.conf
printf '%s\\n' "$2" >/run/tiltyard/ssh_config
shift 2
exec "$@"
`;

function attachedTo(range: RangePlace) {
  const { subnets, domain, adminBox } = routerWithAdminBox(range);
  const resolver = [
    ...subnets.slice(0, 1).map(({ cidr }) => `nameserver ${gatewayOf(cidr)}`),
    ...(domain ? [`search ${domain}`] : []),
  ];
  const otherPorts = range.systemIds().flatMap((systemId) => {
    const boot = readBoot(range.system(systemId));
    if (!boot || sshPortOf(boot) === SSH_PORT) return [];
    return [
      `Host ${boot.spec.interfaces.map(({ address }) => address).join(' ')}`,
      `Port ${sshPortOf(boot)}`,
    ];
  });
  const ssh = [`BindAddress ${adminBox.address}`, ...otherPorts];
  return ['sh', '-c', ATTACH, 'sh', resolver.join('\n'), ssh.join('\n')];
}

const scratch = (destination: string, size: string) => ({
  type: 'tmpfs',
  source: 'tmpfs',
  destination,
  options: ['nosuid', 'nodev', `size=${size}`],
});

async function prepare(layers: LayerStore, { range, place, image, command }: Job) {
  const args = [...attachedTo(range), ...command];
  const ids = await idBlockOf(place);
  const [lower, root] = [join(place.run, 'layers'), join(place.run, 'root')];
  mkdirSync(root, { recursive: true, mode: 0o711 });
  mountMapped(layers.folder, lower, ids.idMap, { readOnly: true });
  const lowerdir = image.map(({ id }) => join(lower, id)).toReversed();
  await mount('overlay', root, 'overlay', MS_READ_ONLY_NOSUID_NODEV, `lowerdir=${lowerdir.join(':')}`);

  return prepareSandbox({
    place,
    ids,
    root,
    network: range.namespace,
    mounts: [
      scratch('/tmp', '512m'),
      scratch('/root', '16m'),
      scratch('/run', '1m'),
      scratch('/dev/shm', '16m'),
    ],
    args,
    home: '/tmp',
    capabilities: [],
  });
}

async function follow([program = '', ...args]: string[], { input, timeLimitSeconds, log, ...job }: Job) {
  const overdue = AbortSignal.timeout((timeLimitSeconds + GRACE_SECONDS) * 1000);
  const signal = AbortSignal.any([job.signal, overdue]);
  const child = spawn('sh', ['-c', 'exec "$@" 2>&1', 'sh', program, ...args], {
    stdio: ['pipe', 'pipe', 'ignore'],
  });
  // Standard input stays open. If this daemon dies it closes, and the job ends itself.
  child.stdin.on('error', () => {}).write(input);

  try {
    const [[code]] = (await Promise.all([
      once(child, 'close', { signal }),
      relayPlaybookOutput(child.stdout, log),
    ])) as [[number | null], void];
    if (code === null) throw new Error("Ansible's sandbox was killed");
    return { exitCode: code };
  } catch (error) {
    throw overdue.aborted ? new Error('The playbook was stopped at its time limit') : error;
  } finally {
    child.stdin.destroy();
    child.kill('SIGKILL');
  }
}

export async function runController(layers: LayerStore, job: Job) {
  try {
    job.signal.throwIfAborted();
    return await follow(await prepare(layers, job), job);
  } finally {
    await clearRunning(job.place);
    await releaseIdBlock(job.place);
  }
}
