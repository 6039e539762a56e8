// The local provider without a server, for what the API hides or would only slow down.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { ownCommand, wayToRoot } from '../../src/cli/root.ts';
import { addressAt } from '../../src/contract/ranges/network/addresses.ts';
import { defaultInbound, defaultOutbound } from '../../src/contract/ranges/network/rules.ts';
import { versionOf, withVersions } from '../../src/engine/desired.ts';
import type { NetworkSpec, Provider, SystemSpec } from '../../src/engine/provider.ts';
import { generateSshKey } from '../../src/engine/ssh-keys.ts';
import { connectSsh, runOverSsh } from '../../src/engine/ssh.ts';
import { labelOf, socketPathOf } from '../../src/host/protocol.ts';
import { createLocalProvider } from '../../src/providers/local/provider.ts';
import { readConfig } from '../../src/server/platform/config.ts';
import { newId } from '../../src/server/platform/ids.ts';
import { asRoot } from './installation.ts';
import { scratchFolder } from './scratch.ts';
import { until } from './waiting.ts';

export const work = { signal: new AbortController().signal, log() {} };

/** A daemon of its own. `within` is a command that it is run through, such as one that makes namespaces. */
export async function startDaemon({
  within = [] as string[],
  privateRegistries = [] as string[],
  data = '',
} = {}) {
  data ||= await scratchFolder('daemon');
  await mkdir(readConfig({}).cache, { recursive: true });
  const flags = [
    '--data',
    data,
    '--cache',
    readConfig({}).cache,
    '--server-uid',
    String(process.getuid!()),
    '--attached',
  ];
  const [program, ...args] = [
    ...wayToRoot({ mayAsk: false })!,
    ...within,
    ...ownCommand('host', 'run', ...flags),
  ];
  const child = spawn(program!, args, { stdio: ['pipe', 'inherit', 'inherit'] });
  const socketPath = socketPathOf(labelOf(data));
  const local = createLocalProvider({
    id: 'local',
    name: 'This machine',
    vpn: { listen: '127.0.0.1', address: '127.0.0.1', ports: { first: 11_940, last: 12_939 } },
    socketPath,
    whyAbsent: () => [],
    scratchFolder: join(data, 'pulls'),
    privateRegistries,
  });
  const { provider } = local;
  await until(
    'the daemon has its images',
    () => local.connected() && provider.images().every(({ Pending }) => !Pending),
    600_000,
  );

  /** Its machines run on. */
  async function stop() {
    local.close();
    child.stdin.end();
    if (child.exitCode === null) await once(child, 'exit');
  }

  return {
    data,
    provider,
    socketPath,
    stop,
    async remove() {
      await stop();
      await asRoot(...ownCommand('host', 'clean', '--yes', '--data', data));
      await asRoot('rm', '-rf', '--one-file-system', data);
    },
  };
}

export type TestDaemon = Awaited<ReturnType<typeof startDaemon>>;

const CIDR = '10.10.0.0/16';
const SUBNET = '10.10.0.0/24';
const SYSTEMS = 20;

/** A range with one subnet, where system number n is `boxN` at 10.10.0.(10 + n). */
export async function bareRange(provider: Provider, egress: NetworkSpec['egress'] = null) {
  const [rangeId, subnetId, key] = [newId('vpc'), newId('subnet'), generateSshKey()];
  const addressOf = (number: number) => addressAt(SUBNET, 10 + number);
  const rules = { inbound: defaultInbound(CIDR, true), outbound: defaultOutbound(CIDR) };

  function setEgress(way: NetworkSpec['egress']) {
    const network = {
      active: true,
      cidr: CIDR,
      subnets: [{ id: subnetId, cidr: SUBNET, ...rules }],
      domain: '',
      dnsServers: [],
      egress: way,
      adminBox: { address: addressAt(SUBNET, 4), on: true },
      hosts: Array.from({ length: SYSTEMS }, (_, number) => ({
        hostname: `box${number}`,
        addresses: [addressOf(number)],
      })),
    };
    return provider.ensureNetwork(rangeId, { ...network, version: versionOf(network) }, work);
  }
  await setEgress(egress);

  let count = 0;
  async function add(values: Partial<SystemSpec> = {}, options = { boot: true }) {
    const [id, number, hostKey] = [newId('i'), count++, generateSshKey()];
    const address = addressOf(number);
    let spec = {
      id,
      kind: 'container' as SystemSpec['kind'],
      imageId: 'debian-light',
      savedDiskId: null as string | null,
      diskGeneration: 0,
      diskGb: 8,
      type: 'small',
      ramGb: 1,
      vcpu: 1,
      kernelAccess: false,
      hostname: `box${number}`,
      domain: '',
      dnsServers: [] as string[],
      interfaces: [{ subnetId, address }],
      authorizedKey: key.publicKey,
      hostKey: hostKey.privateKey,
    };
    const connect = () =>
      connectSsh(provider, {
        rangeId,
        address,
        hostPublicKey: hostKey.publicKey,
        privateKey: key.privateKey,
      });

    async function restart(changes: Partial<SystemSpec>, { boot } = { boot: true }) {
      spec = { ...spec, ...changes };
      await provider.stopSystem(rangeId, id, { graceful: false }, work);
      await provider.ensureSystem(rangeId, withVersions(spec, 1), work);
      if (!boot) return;
      await provider.startSystem(rangeId, id, work);
      if (!(await provider.awaitSystem(rangeId, id, work))) throw new Error('The system never answered');
    }

    const system = {
      id,
      address,
      connect,
      spec: () => spec,
      /** Boots it on a new disk. */
      rebuild: (changes: Partial<SystemSpec>, how = { boot: true }) =>
        restart({ ...changes, diskGeneration: spec.diskGeneration + 1 }, how),
      resize: (diskGb: number) => restart({ diskGb }),
      reboot: () => restart({}),
      /** Both outputs of a command, trimmed, however it ends. */
      async run(command: string, stdin?: string) {
        let output = '';
        await runOverSsh(await connect(), {
          command,
          stdin,
          signal: work.signal,
          onOutput: (_, chunk) => (output += chunk.toString()),
        });
        return output.trim();
      },
      remove: () => provider.removeSystem(rangeId, id, work),
      async save() {
        const diskId = newId('disk');
        await provider.saveDisks(rangeId, [{ systemId: id, diskId }], work);
        return diskId;
      },
    };
    await system.rebuild(values, options);
    return system;
  }

  return { rangeId, add, setEgress, remove: () => provider.removeRange(rangeId, work) };
}
