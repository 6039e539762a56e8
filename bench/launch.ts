// Launches, reverts and copies of five systems on two subnets, each to an SSH sign-in on all, beside the floor.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { createTemplate } from '../src/contract/library/templates/endpoints.ts';
import { deleteRange, launchRange } from '../src/contract/ranges/lifecycle/endpoints.ts';
import { getOperation } from '../src/contract/ranges/operations/endpoints.ts';
import { revertToSnapshot, takeSnapshot } from '../src/contract/ranges/snapshots/endpoints.ts';
import { sizeOfTree } from '../src/host/storage/layers.ts';
import { startInstallation } from '../test/support/installation.ts';
import { processesOf } from '../test/support/leftovers.ts';
import { blankRange, finished, openRange, type TestRange, TWO_SUBNETS } from '../test/support/ranges.ts';
import { timeFloor } from './floor.ts';
import { compare, median, printMachine, verdict } from './report.ts';

const SYSTEMS = 5;
const MB = 2 ** 20;

const { values: flags, positionals: parts } = parseArgs({
  options: { rounds: { type: 'string', default: '7' }, stages: { type: 'boolean' } },
  allowPositionals: true,
});
const rounds = Number(flags.rounds);

const installation = await startInstallation();
const { call, data } = installation;
const floor = (imageId: string) => () => timeFloor({ data, imageId, systems: SYSTEMS });

/** Deleting goes on in the kernel for a moment, which should not count against the next turn. */
async function remove(vpcId: string) {
  await finished(call, call(deleteRange, { vpcId }));
  await sleep(1200);
}

/** Once the operation has ended, signs in to every system of the range. */
async function signInAfter(started: { OperationId: string }, range: TestRange) {
  const systems = (await range.read()).Systems.filter(({ AdminBox }) => !AdminBox).map(
    ({ InstanceId }) => InstanceId,
  );
  await finished(call, started);
  await Promise.all(systems.map((system) => range.output(system, 'true')));
  return systems;
}

async function printStages(since: number, operationIds: string[]) {
  for (const id of operationIds) {
    const { Title, StartTime, Stages } = await call(getOperation, { id });
    const stages = Stages.map(
      (stage) => `${stage.Name} ${stage.StartTime - since}..${(stage.EndTime ?? Number.NaN) - since}`,
    );
    console.log(`    ${Title} at ${StartTime - since}: ${stages.join(', ')}`);
  }
}

async function build(ImageId: string) {
  const [start, since] = [performance.now(), Date.now()];
  const launch = await call(launchRange, { Name: 'Bench', Subnets: TWO_SUBNETS });
  const range = await openRange(call, launch.VpcId);
  const added = await Promise.all(
    Array.from({ length: SYSTEMS }, (_, n) =>
      range.beginAdding({ ImageId, SubnetId: n % 2 ? range.back : range.front }),
    ),
  );
  const systems = added.map(({ InstanceId }) => InstanceId);
  await Promise.all(
    added.map((each) => finished(call, each).then(() => range.output(each.InstanceId, 'true'))),
  );
  const ms = performance.now() - start;
  if (flags.stages)
    await printStages(
      since,
      [launch, ...added].map(({ OperationId }) => OperationId),
    );
  return { ms, range, systems };
}

async function launches() {
  for (const [imageId, atMost] of [
    ['debian', 1.5],
    ['debian-light', 2],
  ] as const) {
    const product = async () => {
      const { ms, range } = await build(imageId);
      await remove(range.VpcId);
      return ms;
    };
    await compare(`Launch, ${imageId}`, rounds, atMost, product, floor(imageId));
  }
}

const kilobytes = (path: string, field: string) =>
  Number(new RegExp(`^${field}: +(\\d+)`, 'm').exec(readFileSync(path, 'utf8'))?.[1]);

/** What a running range with no systems costs: its helpers' memory, and all that the kernel holds for it. */
async function overhead() {
  const COUNT = 20;
  const kernel = () =>
    ['SUnreclaim', 'KernelStack', 'PageTables', 'Percpu', 'VmallocUsed'].reduce(
      (sum, field) => sum + kilobytes('/proc/meminfo', field),
      0,
    );
  await sleep(3000);
  const before = kernel();
  const ranges: TestRange[] = [];
  for (let n = 0; n < COUNT; n += 1) ranges.push(await blankRange(call));
  await sleep(3000);
  const inKernel = (kernel() - before) / COUNT / 1024;

  let helpers = 0;
  for (const { VpcId } of ranges)
    for (const pid of await processesOf(VpcId, ''))
      helpers += kilobytes(`/proc/${pid}/smaps_rollup`, 'Pss') / COUNT / 1024;
  const total = inKernel + helpers;
  console.log(
    `A range's own overhead, with egress off\n  ${total.toFixed(1)} MB (kernel ${inKernel.toFixed(1)}, processes ${helpers.toFixed(1)}), target 15: ${verdict(total <= 15)}`,
  );
  await Promise.all(ranges.map(({ VpcId }) => remove(VpcId)));
}

async function copies(megabytes: number) {
  const { range, systems } = await build('debian');
  const { VpcId } = range;
  for (const system of systems)
    await range.output(system, `head -c ${megabytes / SYSTEMS}M /dev/urandom >/root/data`);
  const { SnapId } = await finished(call, call(takeSnapshot, { VpcId, CustomerName: 'Bench' }));
  const { TemplateId } = await finished(
    call,
    call(createTemplate, { vpcId: VpcId, name: `${megabytes} MB` }),
  );

  const revert = async () => {
    const [start, since] = [performance.now(), Date.now()];
    const { OperationId } = await call(revertToSnapshot, { VpcId, SnapId });
    await signInAfter({ OperationId }, range);
    const ms = performance.now() - start;
    if (flags.stages) await printStages(since, [OperationId]);
    await sleep(1200);
    return ms;
  };
  await compare(`Revert, ${megabytes} MB`, rounds, 1.5, revert, floor('debian'));
  await remove(VpcId);

  const sizes: number[] = [];
  const launch = async () => {
    const start = performance.now();
    const started = await call(launchRange, { LabId: TemplateId, Name: 'Copy' });
    const copy = await openRange(call, started.VpcId);
    const [first] = await signInAfter(started, copy);
    const ms = performance.now() - start;
    if ((await copy.output(first!, 'stat -c %s /root/data; sync')) !== String((megabytes / SYSTEMS) * MB))
      throw new Error('The copy lacks the data');
    sizes.push((await sizeOfTree(join(data, 'host/ranges', copy.VpcId))) / SYSTEMS / MB);
    await remove(copy.VpcId);
    return ms;
  };
  await compare(`Launch from a template, ${megabytes} MB`, rounds, 1.5, launch, floor('debian'));
  console.log(
    `  a copy takes ${median(sizes).toFixed(1)} MB of disk a system, target 5: ${verdict(median(sizes) < 5)}`,
  );
}

/** A system at the end of a long chain of snapshots, each taken from the last, beside one on the plain image. */
async function chain() {
  const range = await blankRange(call);
  const { VpcId } = range;
  const [deep, plain] = [await range.add(), await range.add()];
  for (let link = 0; link < 200; link += 1) {
    await range.output(deep, `echo ${link} >/etc/link-${link}; rm -f /etc/link-${link - 2}`);
    const { SnapId } = await finished(
      call,
      call(takeSnapshot, { VpcId, InstanceId: deep, CustomerName: `Link ${link}` }),
    );
    await finished(call, call(revertToSnapshot, { VpcId, InstanceId: deep, SnapId }));
  }
  const work =
    'start=$(date +%s%N); find /etc /usr -type f -exec cat {} + >/dev/null; for _ in $(seq 20); do python3 -c pass; done; echo $((($(date +%s%N) - start) / 1000000))';
  const time = (system: string) => async () => Number(await range.output(system, work));
  await compare(
    'Reading every file and starting Python, after 200 snapshots and reverts; the floor is a new system',
    rounds,
    1.1,
    time(deep),
    time(plain),
  );
  await remove(VpcId);
}

const benchmarks = { launches, overhead, small: () => copies(10), large: () => copies(1025), chain };

try {
  await installation.hostReady();
  printMachine();
  for (const [name, benchmark] of Object.entries(benchmarks))
    if (parts.length === 0 || parts.includes(name)) await benchmark();
} finally {
  await installation.remove();
}
