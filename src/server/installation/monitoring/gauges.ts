import { Gauge, Registry } from 'prom-client';
import { streamChanges } from '../../../contract/changes.ts';
import { openDesktop } from '../../../contract/connect/desktops/endpoints.ts';
import { openScreen } from '../../../contract/connect/desktops/screen.ts';
import { watchTerminal } from '../../../contract/connect/terminals/endpoints.ts';
import { openSshTunnel, openTunnel } from '../../../contract/connect/tunnels.ts';
import { streamScoreboard } from '../../../contract/exercises/scoring/endpoints.ts';
import { openTerminal } from '../../../contract/ranges/systems/endpoints.ts';
import type { ExerciseServices } from '../../exercises/services.ts';
import type { Traffic } from '../../platform/traffic.ts';
import { capacityOf, demandByHost } from './hosts.ts';
import { listWork } from './work.ts';

export const countConnections = ({ openAt }: Traffic) => ({
  terminals: openAt(openTerminal, watchTerminal),
  desktops: openAt(openDesktop, openScreen),
  tunnels: openAt(openTunnel, openSshTunnel),
  streams: openAt(streamChanges, streamScoreboard),
});

const GAUGES = {
  database_up: ['Whether the database answers'],
  connections: ['Open streams and sockets', 'kind'],
  host_ready: ['Whether the host can run ranges', 'host'],
  host_memory_bytes: ["The host's memory: total, free, and spare for ranges", 'host', 'kind'],
  host_disk_bytes: ["The host's disk: total, free, and spare for ranges", 'host', 'kind'],
  host_cores: ["The host's processors", 'host'],
  host_load1: ["The host's load average over one minute", 'host'],
  ranges: ['Ranges, on or off', 'host'],
  systems_on: ['Systems that are on, without admin boxes', 'host'],
  work_running: ['Operations and background jobs under way'],
  work_oldest_seconds: ['How long the oldest of them has run'],
  work_failed_last_day: ['Operations and background jobs that failed in the last 24 hours'],
} as const;

type Report = (name: keyof typeof GAUGES, value: number, ...labels: string[]) => void;

async function reportHosts({ providers }: ExerciseServices, report: Report) {
  for (const provider of providers.values()) {
    const { id } = provider;
    report('host_ready', Number(provider.status().ready), id);
    const capacity = await capacityOf(provider);
    if (!capacity) continue;
    for (const kind of ['Total', 'Free', 'Spare'] as const) {
      report('host_memory_bytes', capacity.Memory[kind], id, kind.toLowerCase());
      report('host_disk_bytes', capacity.Disk[kind], id, kind.toLowerCase());
    }
    report('host_cores', capacity.Cores, id);
    report('host_load1', capacity.Load, id);
  }
}

async function reportStored({ db, providers }: ExerciseServices, report: Report) {
  const demands = await demandByHost(db);
  for (const id of providers.keys()) {
    const demand = demands.find(({ host }) => host === id);
    report('ranges', demand?.ranges ?? 0, id);
    report('systems_on', demand?.systems ?? 0, id);
  }
  const { Total, Work } = await listWork(db, 'running');
  report('work_running', Total);
  report('work_oldest_seconds', Work[0] ? Math.max(0, Date.now() - Work[0].Time) / 1000 : 0);
  report('work_failed_last_day', (await listWork(db, 'failed')).Total);
}

/** How things stand now, in a registry of its own, so that what cannot be read is absent rather than stale. */
export async function readGauges(services: ExerciseServices, databaseUp: boolean) {
  const registry = new Registry();
  const gauges = new Map<string, Gauge>();
  const report: Report = (name, value, ...labels) => {
    const [help, ...labelNames] = GAUGES[name];
    const gauge =
      gauges.get(name) ??
      new Gauge<string>({ name: `tiltyard_${name}`, help, labelNames, registers: [registry] });
    gauges.set(name, gauge);
    gauge.labels(...labels).set(value);
  };

  report('database_up', Number(databaseUp));
  for (const [kind, count] of Object.entries(countConnections(services.traffic)))
    report('connections', count, kind);
  await reportHosts(services, report);
  if (databaseUp) await reportStored(services, report);
  return registry;
}
