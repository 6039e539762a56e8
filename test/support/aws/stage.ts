// A VPC's stand-in: a local range with one flat subnet for the whole VPC, and a second that plays the Internet.
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { promisify } from 'node:util';
import ssh2, { type ClientChannel } from 'ssh2';
import { allowAll, ANYWHERE } from '../../../src/contract/ranges/network/rules.ts';
import { versionOf, withVersions } from '../../../src/engine/desired.ts';
import type { Provider } from '../../../src/engine/provider.ts';
import { generateSshKey } from '../../../src/engine/ssh-keys.ts';
import { bootRecordPath } from '../../../src/host/containers/boot-record.ts';
import { createLayout } from '../../../src/host/layout.ts';
import { labelOf } from '../../../src/host/protocol.ts';
import { asRoot } from '../installation.ts';
import { until } from '../waiting.ts';
import { borrowedPackages } from './borrowed.ts';

/** Where connections from the server come from, and where an outsider's computer is. They exist in the range alone. */
export const OUTSIDE = { cidr: '198.51.100.0/24', server: '198.51.100.4', laptop: '198.51.100.10' };

export const STAGE_KEY = generateSshKey();
const HOST_KEY = generateSshKey().privateKey;
const work = { signal: new AbortController().signal, log() {} };

export const localId = (prefix: string, awsId: string) =>
  `${prefix}-${createHash('sha256').update(awsId).digest('hex').slice(0, 16)}`;

export interface Actor {
  name: string;
  hostname: string;
  addresses: string[];
  ramGb: number;
  vcpu: number;
  diskGb: number;
  savedDiskId: string | null;
  /** It may make tunnels and firewalls, and install what `borrowed.ts` has. */
  networking: boolean;
}

export function createStage(local: Provider, data: string, vpc: { id: string; cidr: string }) {
  const rangeId = localId('lab', vpc.id);
  const actors = new Map<string, Actor>();
  const idOf = ({ name }: Pick<Actor, 'name'>) => localId('i', name);
  const subnetIdOf = (address: string) => localId('subnet', String(address.startsWith('198.51.100.')));
  let dhcp = { domain: '', dnsServers: [] as string[] };

  async function run(address: string, command: string, input: Buffer | string = '') {
    const client = (await until(`${address} lets the stage in`, async () => {
      const sock = await local.dial(rangeId, address, 22).catch(() => undefined);
      const attempt =
        sock && new ssh2.Client().connect({ sock, username: 'root', privateKey: STAGE_KEY.privateKey });
      return (
        attempt &&
        once(
          attempt.on('error', () => {}),
          'ready',
        ).then(
          () => attempt,
          () => undefined,
        )
      );
    }))!;
    try {
      const channel = await promisify<string, ClientChannel>(client.exec.bind(client))(command);
      const [[code], ...output] = await Promise.all([
        once(channel, 'close'),
        text(channel.end(input).iterator({ destroyOnReturn: false })),
        text(channel.stderr),
      ]);
      if (code !== 0) throw new Error(`\`${command}\` ended with ${code}: ${output.join('')}`);
      return output.join('').trim();
    } finally {
      client.end();
    }
  }

  async function wire() {
    const open = [allowAll(ANYWHERE, '')];
    const network = {
      ...dhcp,
      active: true,
      cidr: vpc.cidr,
      subnets: [vpc.cidr, OUTSIDE.cidr].map((cidr) => ({
        id: subnetIdOf(cidr),
        cidr,
        inbound: open,
        outbound: open,
      })),
      egress: null,
      adminBox: { address: OUTSIDE.server, on: true },
      hosts: [...actors.values()].map((actor) => ({ hostname: idOf(actor), addresses: actor.addresses })),
    };
    await local.ensureNetwork(rangeId, { ...network, version: versionOf(network) }, work);
  }

  /** Makes or changes a system, which a running one takes live. */
  async function cast(actor: Actor, settings = dhcp) {
    actors.set(actor.name, actor);
    dhcp = settings;
    await wire();
    const { hostname, ramGb, vcpu, diskGb, savedDiskId, networking: kernelAccess } = actor;
    const spec = {
      ...dhcp,
      hostname,
      ramGb,
      vcpu,
      diskGb,
      savedDiskId,
      kernelAccess,
      id: idOf(actor),
      kind: 'container' as const,
      imageId: 'debian',
      diskGeneration: 0,
      type: `${vcpu} ${ramGb}`,
      interfaces: actor.addresses.map((address) => ({ subnetId: subnetIdOf(address), address })),
      authorizedKey: STAGE_KEY.publicKey,
      hostKey: HOST_KEY,
    };
    await local.ensureSystem(rangeId, withVersions(spec, 0), work);
  }

  /** Local systems have no tunnel device. This one gets a node of its own, inside its own mounts. */
  async function equip(actor: Actor, address: string) {
    await run(address, 'mkdir /dev/net');
    const record = bootRecordPath(createLayout(labelOf(data), '').range(rangeId).system(idOf(actor)));
    const { pid } = JSON.parse(await asRoot('cat', record)).process;
    // The system's own `mount` is set-user-id to its root, who cannot make devices.
    const node = 'busybox mount -t tmpfs tun /dev/net && umask 0 && mknod /dev/net/tun c 10 200';
    await asRoot('nsenter', `--mount=/proc/${pid}/ns/mnt`, 'sh', '-c', node);
    if (await run(address, 'ls /opt')) return;
    const { script, archive } = await borrowedPackages();
    await run(address, script, archive);
  }

  return {
    rangeId,
    run,
    cast,
    idOf,
    async boot(actor: Actor) {
      await local.startSystem(rangeId, idOf(actor), work);
      // The local host would knock from inside the VPC, where an admin box's firewall takes no SSH.
      await run(actor.addresses[0]!, 'true');
      if (actor.networking) await equip(actor, actor.addresses[0]!);
    },
    halt: (actor: Actor) => local.stopSystem(rangeId, idOf(actor), { graceful: true }, work),
    save: (actor: Actor, diskId: string) =>
      local.saveDisks(rangeId, [{ systemId: idOf(actor), diskId }], work),
    async dismiss(actor: Actor) {
      actors.delete(actor.name);
      await local.removeSystem(rangeId, idOf(actor), work);
    },
    strike: () => local.removeRange(rangeId, work),
  };
}

export type Stage = ReturnType<typeof createStage>;
