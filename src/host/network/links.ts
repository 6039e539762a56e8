import { run } from '../../os/run.ts';
import type { RangePlace, SystemPlace } from '../layout.ts';
import { inNetwork, isNamespace } from '../linux/namespaces.ts';
import { isAlive, processRef } from '../linux/processes.ts';
import type { System } from '../protocol.ts';
import { directPath } from './direct-paths.ts';
import { bridgeOf, macOf } from './names.ts';
import { ipBatch, linksOf, readRouter } from './router.ts';

type Interface = System['interfaces'][number];

/** Named after the boot, so the cable of an earlier one is never in the way. The kernel removes that in the end. */
export const cableOf = (pid: number, position: number) => `sys-${pid}-${position}`;

/**
 * A connection with unsent data keeps an ended boot's network alive for minutes. It would go on answering at its address,
 * and take the next boot's packets, which have the same MAC.
 */
export async function unplugEnded({ router }: SystemPlace) {
  if (!isNamespace(router.namespace)) return;
  const ended = () =>
    linksOf(router).filter((name) => {
      const pid = /^sys-(\d+)-/.exec(name)?.[1];
      return pid && !isAlive(processRef(Number(pid)));
    });
  await Promise.all(
    ended().map((cable) =>
      inNetwork(router.namespace, () => run(['ip', 'link', 'set', cable, 'down'])).catch((error: unknown) => {
        // Usually the kernel is removing it just now.
        if (ended().includes(cable)) throw error;
      }),
    ),
  );
}

/** Plugs a running system into its subnets: `eth0`, and `eth1` if it has two. `before` is what it has now. */
export async function ensureLinks(range: RangePlace, pid: number, wanted: Interface[], before: Interface[]) {
  const network = readRouter(range)?.network;
  if (!network?.active) throw new Error("The range's network is not up");
  const present = linksOf(range);

  const commands = [0, 1].flatMap((position) => {
    const [cable, next] = [cableOf(pid, position), wanted[position]];
    const plugged = present.includes(cable);
    if (plugged && next && next.address === before[position]?.address) return [];
    const unplug = plugged ? [`link delete ${cable}`] : [];
    if (!next) return unplug;

    const subnet = network.subnets.find(({ id }) => id === next.subnetId);
    if (!subnet) throw new Error(`The range has no subnet for ${next.address}`);
    const peer = `peer name eth${position} address ${macOf(next.address)} netns ${pid}`;
    return [
      ...unplug,
      `link add ${cable} master ${bridgeOf(subnet.cidr)} up type veth ${peer}`,
      ...directPath(cable, next.address),
    ];
  });
  if (commands.length > 0) await ipBatch(range, commands);
}
