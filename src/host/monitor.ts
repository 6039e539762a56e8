// What the daemon looks after unasked: things that die, and a host disk that fills.
import { readBoot } from './containers/boot-record.ts';
import { writeMeminfo } from './containers/meminfo.ts';
import { kindOf } from './kinds.ts';
import type { Layout, RangePlace, SystemPlace } from './layout.ts';
import { hasGivenUp } from './linux/mounts.ts';
import { isAlive, signalProcess } from './linux/processes.ts';
import type { WithLocks } from './locks.ts';
import { healthyVersion, readRouter } from './network/router.ts';
import { hostNetworks } from './network/uplink.ts';
import { startDiskGuard } from './storage/disk-guard.ts';
import { mountPointOf } from './storage/disk.ts';
import { hasVpnDied, stopVpn } from './vpn/server.ts';

const INTERVAL_MS = 1000;

interface Listeners {
  rangeChanged: (rangeId: string) => void;
  diskFull: (full: boolean) => void;
  failed: (error: unknown) => void;
}

export function startMonitor(layout: Layout, withLocks: WithLocks, listeners: Listeners) {
  const turnOf = (system: SystemPlace) => [`${system.rangeId}/${system.id}`];
  const reported = new Set<string>();
  let full = false;
  let round = 0;

  startDiskGuard(layout, withLocks, {
    ...listeners,
    looked(seen) {
      if (seen.full !== full) listeners.diskFull(seen.full);
      full = seen.full;
    },
  });

  function lookAtSystem(system: SystemPlace) {
    const boot = readBoot(system);
    if (!boot || boot.poweredOff !== undefined) return;
    if (isAlive(boot.process)) {
      if (round % 3 === 0 && !boot.machine) writeMeminfo(system, boot.spec.ramGb);
      // Something else took the host's last block. The system is started again, like any that has ended.
      if (round % 3 === 0 && !full && hasGivenUp(mountPointOf(system)))
        signalProcess(boot.process, 'SIGKILL');
    } else if (!reported.has(system.id)) {
      reported.add(system.id);
      withLocks(turnOf(system), () => kindOf(system).clearIfEnded(system))
        .catch(listeners.failed)
        .finally(() => {
          reported.delete(system.id);
          listeners.rangeChanged(system.rangeId);
        });
    }
  }

  function clearDeadVpn(range: RangePlace) {
    withLocks([`${range.id}/network`], async () => hasVpnDied(range) && stopVpn(range))
      .catch(listeners.failed)
      .finally(() => listeners.rangeChanged(range.id));
  }

  function look() {
    round += 1;
    const networks = hostNetworks();
    for (const range of layout.runningRangeIds().map(layout.range)) {
      const router = readRouter(range);
      if (router && !router.changing && !healthyVersion(router, () => networks))
        listeners.rangeChanged(range.id);
      if (hasVpnDied(range)) clearDeadVpn(range);
      for (const systemId of range.systemIds()) lookAtSystem(range.system(systemId));
    }
  }

  setInterval(() => {
    try {
      look();
    } catch (error) {
      listeners.failed(error);
    }
  }, INTERVAL_MS);
}
