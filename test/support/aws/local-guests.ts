// Real local systems that stand in for instances. They run the provider's own scripts, with a few lines of shell
// in place of cloud-init, and follow the VPC's routes and DHCP options. Security groups do not bind them.
import { pipeline } from 'node:stream';
import { gatewayOf, isAddress } from '../../../src/contract/ranges/network/addresses.ts';
import { quotedForShell as quoted } from '../../../src/engine/scripts.ts';
import { labelOf, socketPathOf } from '../../../src/host/protocol.ts';
import { catalog } from '../../../src/providers/aws/catalog/catalog.ts';
import { createLocalProvider } from '../../../src/providers/local/provider.ts';
import { borrowedAnsible } from './borrowed.ts';
import type { Guests, TrueInstance } from './guests.ts';
import { type Actor, createStage, localId, OUTSIDE, type Stage, STAGE_KEY } from './stage.ts';

interface Guest {
  instance: TrueInstance;
  stage: Stage;
  actor: Actor;
  running: boolean;
  console?: string;
}

/** What cloud-init does for a new instance, as far as our user data asks. */
function firstBootOf({ userData, publicKey }: TrueInstance) {
  const config = JSON.parse(userData.replace(/^#cloud-config\n/, ''));
  const rootKeys = [STAGE_KEY.publicKey, ...(config.disable_root === false ? [publicKey] : [])];
  return [
    'set -e',
    'rm -f /etc/ssh/sshd_config.d/tiltyard.conf /etc/ssh/ssh_host_*',
    "ssh-keygen -q -t ed25519 -N '' -f /etc/ssh/ssh_host_ed25519_key",
    `mkdir -p /root/.ssh && printf '%s\\n' ${rootKeys.map(quoted).join(' ')} >/root/.ssh/authorized_keys`,
    'systemctl restart ssh',
    ...(config.write_files ?? []).map(
      ({ path, content, permissions }: any) =>
        `printf %s ${quoted(content)} >${path} && chmod ${permissions} ${path}`,
    ),
    ...(config.runcmd ?? []).map(
      (command: string[]) => `${command.map(quoted).join(' ')} </dev/null 2>&1 || true`,
    ),
  ].join('\n');
}

/** Two halves outrank the default route that DHCP gave. The stage's own way in stays direct. */
const routesOf = ({ defaultRoute: via, vpc }: TrueInstance) =>
  via && isAddress(via)
    ? [`${OUTSIDE.server} via ${gatewayOf(vpc.cidr)}`, `0.0.0.0/1 via ${via}`, `128.0.0.0/1 via ${via}`]
        .map((route) => `ip route replace ${route}`)
        .join(' && ')
    : 'true';

const dhcpOf = ({ dhcp }: TrueInstance) => ({
  domain: dhcp['domain-name']?.[0] ?? '',
  dnsServers: dhcp['domain-name-servers'] ?? [],
});

/** `data` is the folder of a running installation, whose host daemon does the work. */
export function localGuests(data: string) {
  const { provider: local, close } = createLocalProvider({
    id: 'local',
    name: 'This machine',
    vpn: { listen: '127.0.0.1', address: '127.0.0.1', ports: { first: 11_940, last: 12_939 } },
    socketPath: socketPathOf(labelOf(data)),
    whyAbsent: () => [],
    scratchFolder: '',
    privateRegistries: [],
  });
  const stages = new Map<string, Stage>();
  const guests = new Map<string, Guest>();
  const savedDisks = new Set<string>();

  function actorOf(instance: TrueInstance, hostname: string): Actor {
    const { id: name, addresses, diskGb, imageId, type, publicAddress } = instance;
    const { RAM: ramGb, vCPU: vcpu } = catalog.types.find(({ Id }) => Id === type)!;
    const savedDiskId = savedDisks.has(localId('disk', imageId)) ? localId('disk', imageId) : null;
    return {
      name,
      hostname,
      addresses,
      ramGb,
      vcpu,
      diskGb,
      savedDiskId,
      networking: publicAddress !== null,
    };
  }

  async function boot(guest: Guest, instance: TrueInstance) {
    const { stage } = guest;
    const address = instance.addresses[0]!;
    guest.actor = actorOf(instance, guest.actor.hostname);
    await stage.cast(guest.actor, dhcpOf(instance));
    await stage.boot(guest.actor);
    guest.running = true;
    guest.console ??= `${await stage.run(address, 'sh', firstBootOf(instance))}\n`;
    await stage.run(address, routesOf(instance));
  }

  async function follow(guest: Guest, instance: TrueInstance) {
    const { stage, running, instance: before } = guest;
    guest.instance = instance;
    const wiring = (each: TrueInstance) => JSON.stringify([each.addresses, each.dhcp]);
    if (instance.on && !running) await boot(guest, instance);
    else if (!instance.on && running) {
      guest.running = false;
      await stage.halt(guest.actor);
    } else if (running && wiring(instance) !== wiring(before)) {
      // The local host would set the name along with the rest, and EC2 leaves it alone.
      guest.actor = actorOf(instance, await stage.run(instance.addresses[0]!, 'hostname'));
      await stage.cast(guest.actor, dhcpOf(instance));
      if (instance.addresses.length < before.addresses.length) await forgetNeighbours(stage);
    }
  }

  /** The stage is one subnet, so an interface that has gone may have answered ARP for its sibling. In EC2 none does. */
  async function forgetNeighbours(stage: Stage) {
    for (const { instance, running, stage: own } of guests.values())
      if (running && own === stage) await stage.run(instance.addresses[0]!, 'ip neighbour flush all');
  }

  /** A guest that went down by itself comes back from a reboot, and tells EC2 of a power-off. */
  async function lookAt(rangeId: string, onPowerOff: (instanceId: string) => Promise<void>) {
    const { systems } = await local.observe(rangeId);
    for (const [id, guest] of guests) {
      const seen = systems[guest.stage.idOf(guest.actor)];
      if (!guest.running || !seen || seen.running) continue;
      guest.running = false;
      await (seen.poweredOff ? onPowerOff(id) : boot(guest, guest.instance));
    }
  }

  const contract: Guests = {
    watch(oneAtATime, onPowerOff) {
      local.subscribe((event) => {
        if (event.type === 'range' && [...stages.values()].some(({ rangeId }) => rangeId === event.rangeId))
          oneAtATime(() => lookAt(event.rangeId, onPowerOff)).catch(console.error);
      });
    },

    async sync(instances) {
      for (const [id, { stage, actor }] of guests) {
        if (instances.some((each) => each.id === id)) continue;
        guests.delete(id);
        await stage.dismiss(actor);
      }
      for (const instance of instances) {
        const stage = stages.get(instance.vpc.id) ?? createStage(local, data, instance.vpc);
        const guest = guests.get(instance.id) ?? {
          instance,
          stage,
          actor: actorOf(instance, 'unnamed'),
          running: false,
        };
        stages.set(instance.vpc.id, stage);
        guests.set(instance.id, guest);
        await follow(guest, instance);
      }
    },

    consoleOf: (instanceId) => guests.get(instanceId)?.console ?? '',

    answer(instanceId, connection) {
      const guest = guests.get(instanceId);
      if (!guest?.running) return void connection.destroy();
      local.dial(guest.stage.rangeId, guest.instance.addresses[0]!, 22).then(
        (inside) => pipeline(connection, inside, connection, () => {}),
        () => connection.destroy(),
      );
    },

    async saveImage(instanceId, imageId) {
      const { stage, actor } = guests.get(instanceId)!;
      savedDisks.add(localId('disk', imageId));
      await stage.save(actor, localId('disk', imageId));
    },

    async stop() {
      for (const stage of stages.values()) await stage.strike();
      await local.removeDisks([...savedDisks], { signal: new AbortController().signal, log() {} });
      close();
    },
  };

  return {
    ...contract,
    async installAnsibleIn(instanceId: string) {
      const { stage, instance } = guests.get(instanceId)!;
      await stage.run(instance.addresses[0]!, 'tar -xzoC /', await borrowedAnsible(local, stage.rangeId));
    },

    /** A computer on the stand-in Internet beside a VPC, with OpenVPN. Gives a way to run commands on it. */
    async laptopBeside(vpcId: string) {
      const stage = stages.get(vpcId)!;
      const size = { ramGb: 1, vcpu: 1, diskGb: 8, savedDiskId: null };
      const actor = {
        ...size,
        name: 'laptop',
        hostname: 'laptop',
        addresses: [OUTSIDE.laptop],
        networking: true,
      };
      await stage.cast(actor);
      await stage.boot(actor);
      await stage.run(OUTSIDE.laptop, 'apt-get install openvpn');
      return (command: string, input?: string) => stage.run(OUTSIDE.laptop, command, input);
    },
  };
}
