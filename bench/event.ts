// Launches a range of three light systems for every team of an event, with a flag planted on each system,
// beside the floor for as many systems. The number of teams is the argument, and `postgres` may follow it.
import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { createEvent, updateEvent, updateEventFlags } from '../src/contract/exercises/events/endpoints.ts';
import { addTeam } from '../src/contract/exercises/events/teams.ts';
import { deleteRange, listRanges } from '../src/contract/ranges/lifecycle/endpoints.ts';
import { startInstallation } from '../test/support/installation.ts';
import { startPostgres } from '../test/support/postgres.ts';
import { blankRange, finished, openRange } from '../test/support/ranges.ts';
import { dynamicFlag, teamRangesOf } from '../test/support/team-ranges.ts';
import { templateOf } from '../test/support/templates.ts';
import { timeFloor } from './floor.ts';
import { median, printMachine, verdict } from './report.ts';

const IMAGE = 'debian-light';
const ADDRESSES = ['10.10.0.10', '10.10.1.11', '10.10.0.12'];
const GB = 2 ** 30;

const teams = Number(process.argv[2] ?? 100);
if (!Number.isInteger(teams) || teams < 1) throw new Error('Give the number of teams');

const postgres = process.argv[3] === 'postgres' ? await startPostgres() : undefined;
const installation = await startInstallation(postgres && { DATABASE_URL: postgres.url });
const { call, data } = installation;

const availableMemory = () =>
  1024 * Number(/^MemAvailable: +(\d+)/m.exec(readFileSync('/proc/meminfo', 'utf8'))![1]);

async function prepareEvent() {
  const source = await blankRange(call);
  for (const [n, IpAddress] of ADDRESSES.entries())
    await source.add({
      Name: `box${n}`,
      ImageId: IMAGE,
      IpAddress,
      SubnetId: n % 2 ? source.back : source.front,
    });
  const templateId = await templateOf(call, source.VpcId);
  await finished(call, call(deleteRange, { vpcId: source.VpcId }));

  const [start, end] = [new Date(), new Date(Date.now() + 86_400_000)];
  const { EventId: eventId } = await call(createEvent, {
    name: 'Benchmark',
    start: start.toISOString(),
    end: end.toISOString(),
  });
  await call(updateEvent, { eventId, templateId });
  const flags = ADDRESSES.map((System) => dynamicFlag(System, 'echo "{{FLAG}}" >/root/flag', { System }));
  await call(updateEventFlags, { eventId, flags });
  for (let n = 1; n <= teams; n += 1) await call(addTeam, { eventId, name: `Team ${n}` });
  return teamRangesOf(call, eventId);
}

type Ranges = Awaited<ReturnType<typeof prepareEvent>>;

/** Asks for the range list at a steady rate, however slow the answers, and notes the least free memory. */
function watch() {
  const latencies: Promise<number>[] = [];
  let least = availableMemory();
  const before = least;
  const timer = setInterval(() => {
    const asked = performance.now();
    latencies.push(call(listRanges, {}).then(() => performance.now() - asked));
    least = Math.min(least, availableMemory());
  }, 250);
  return async () => {
    clearInterval(timer);
    const sorted = (await Promise.all(latencies)).toSorted((a, b) => a - b);
    return { latencies: sorted, fall: before - Math.min(least, availableMemory()) };
  };
}

async function launchAll(ranges: Ranges) {
  const start = performance.now();
  await ranges.act('launch');
  for (;;) {
    const { Counts, Teams } = await ranges.list({ state: 'Failed' });
    if (Teams[0]) throw new Error(`${Teams[0].Name} failed: ${Teams[0].Failure}`);
    if (Counts.Ready === teams) return performance.now() - start;
    await sleep(500);
  }
}

/** Outside the clock: reads every flag back from its system. */
async function checkFlags(ranges: Ranges) {
  const values = new Set<string>();
  for (let page = 1; page <= Math.ceil(teams / 100); page += 1) {
    for (const { VpcId } of (await ranges.list({ page, pageSize: 100 })).Teams) {
      const range = await openRange(call, VpcId!);
      const systems = (await range.read()).Systems.filter(({ AdminBox }) => !AdminBox);
      const read = systems.map(({ InstanceId }) => range.output(InstanceId, 'cat /root/flag'));
      for (const value of await Promise.all(read)) values.add(value);
    }
  }
  if (values.size !== teams * ADDRESSES.length) throw new Error(`Found only ${values.size} different flags`);
  return values.size;
}

try {
  await installation.hostReady();
  printMachine();
  const ranges = await prepareEvent();
  const floor = await timeFloor({ data, imageId: IMAGE, systems: ADDRESSES.length, ranges: teams });
  // The kernel goes on taking the floor's namespaces apart for a while.
  await sleep(2000 + 100 * teams);

  const stopWatching = watch();
  const took = await launchAll(ranges);
  const { latencies, fall } = await stopWatching();
  const p99 = latencies[Math.ceil(latencies.length * 0.99) - 1]!;
  const seconds = (ms: number) => `${(ms / 1000).toFixed(1)} s`;

  console.log(`${teams} teams of ${ADDRESSES.length} light systems, ${await checkFlags(ranges)} different flags read back
  ${seconds(took)}, floor ${seconds(floor)}: ${(took / floor).toFixed(2)} times, target 2: ${verdict(took <= 2 * floor)}
  available memory fell by ${(fall / GB).toFixed(2)} GB, target 3 for 100 teams: ${verdict(fall < 3 * GB)}
  range list, ${latencies.length} calls: median ${median(latencies).toFixed(0)} ms, p99 ${p99.toFixed(0)} ms, target 300: ${verdict(p99 <= 300)}`);
} finally {
  await installation.remove();
  await postgres?.stop();
}
