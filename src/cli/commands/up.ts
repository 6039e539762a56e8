import {
  applyRangeFile,
  exportRangeFile,
  launchRangeFile,
  lossesIn,
  type PlannedChange,
  readRangeName,
} from '../../contract/library/range-files/endpoints.ts';
import { deleteRange, setPower } from '../../contract/ranges/lifecycle/endpoints.ts';
import { agreed, clientCommand, type Output, report, SET, writeOutput, YES } from '../client-command.ts';
import { CommandError } from '../exit-codes.ts';
import { follow, NO_WAIT } from '../follow.ts';
import { findRange, openRemote, type Remote } from '../remote.ts';
import { sourceFilesAt } from '../source-files.ts';
import { printable, say, styled, warn } from '../terminal.ts';

interface UpFlags extends Output {
  name?: string;
  range?: string;
  host?: string;
  set: Record<string, string>;
  dryRun?: boolean;
  yes?: boolean;
  wait: boolean;
}

const SIGNS = {
  add: styled('green', '+'),
  change: styled('yellow', '~'),
  rebuild: styled('red', '±'),
  remove: styled('red', '-'),
};

const listed = (changes: PlannedChange[]) =>
  changes
    .map(({ Action, Kind, Name, Reasons, Loses }) => {
      const why = printable([...Reasons, ...(Loses ? [`loses ${Loses}`] : [])].join('; '));
      return `${SIGNS[Action]} ${Action.padEnd(7)} ${Kind.padEnd(6)} ${printable(Name)}  ${styled('dim', why)}`;
    })
    .join('\n');

const rangeIfAny = (remote: Remote, name: string) =>
  findRange(remote, name).catch((error: unknown) => {
    if (error instanceof CommandError && error.kind === 'notFound') return undefined;
    throw error;
  });

async function up(given: string, flags: UpFlags) {
  const remote = openRemote();
  const source = { ...(await sourceFilesAt(given, 'range')), Variables: flags.set };
  const wantedName = flags.name ?? (await remote.call(readRangeName, source)).Name;
  const range = flags.range ? await findRange(remote, flags.range) : await rangeIfAny(remote, wantedName);
  if (range && flags.host && flags.host !== range.Host)
    throw new CommandError(
      'conflict',
      `${range.Name} runs on ${range.Host}, and cannot move. Give another --name.`,
    );

  const keptName = flags.range && !flags.name && range?.Name !== wantedName ? range?.Name : undefined;
  const input = { ...source, Name: keptName ?? flags.name };
  const send = (more: { DryRun?: boolean; AllowLoss?: string[] }) =>
    range
      ? remote.call(applyRangeFile, { ...input, ...more, VpcId: range.VpcId })
      : remote.call(launchRangeFile, { ...input, DryRun: more.DryRun, Host: flags.host });

  const plan = await send({ DryRun: true });
  const name = printable(plan.Name);
  if (keptName)
    warn(`${name} keeps its name. The file's is ${printable(wantedName)}: give --name to rename it.`);
  const unchanged = `${name} is as the file says${keptName ? ', but for its name' : ''}. Nothing to change.`;
  if (flags.dryRun) return report(flags, plan, plan.Changes.length > 0 ? listed(plan.Changes) : unchanged);
  if (!flags.json && plan.Changes.length > 0) say(listed(plan.Changes));
  const losing = plan.Changes.filter(({ Loses }) => Loses).map(({ Name }) => Name);
  if (losing.length > 0) await agreed(flags, `This loses the disk of ${losing.join(', ')}.`);

  const stopped = range?.State === 'Stopped';
  if (stopped) await follow(remote, await remote.call(setPower, { VpcId: range.VpcId, Power: 'on' }));
  const done = plan.Changes.length > 0 ? await send({ AllowLoss: lossesIn(plan.Changes) }) : plan;
  await follow(remote, done, flags);
  const news = `${name} is ${flags.wait ? 'up' : 'on its way'}: ${remote.url}/labs/${done.VpcId}`;
  return report(flags, done, done.OperationId || stopped ? news : unchanged);
}

export const upCommand = clientCommand(
  'up',
  'launch the range of a range file, or change only what differs if a range has that name',
  'up examples/intro',
  'up lab.yaml --dry-run',
  'up lab.yaml --name "Class 4B" --set domain_name=4b.test',
)
  .argument('[file]', 'a range file, its folder, an archive of that, or - for standard input', '.')
  .option('--name <name>', "the range's name, in place of the file's")
  .option('--range <range>', 'the range to change, by name or id. It keeps its name')
  .option('--host <host>', '`local` or an AWS region, for a new range')
  .option(...SET)
  .option('--dry-run', 'give each change with its reason, and make none')
  .option(...YES)
  .option(...NO_WAIT)
  .action(up);

export const downCommand = clientCommand(
  'down',
  'delete a range with all its systems',
  'down lab.yaml',
  'down "Class 4B" --yes',
)
  .argument('[range]', 'its name or id, or the range file (or its folder) that names it', '.')
  .option(...YES)
  .option(...NO_WAIT)
  .action(async (given: string, flags: Output & { yes?: boolean; wait: boolean }) => {
    const remote = openRemote();
    const isPath = /^\.\.?$|[/\\]|\.ya?ml$/i.test(given);
    const named = await rangeIfAny(remote, given);
    const fromFile = async () => (await remote.call(readRangeName, await sourceFilesAt(given, 'range'))).Name;
    const { VpcId, Name } = named ?? (await findRange(remote, isPath ? await fromFile() : given));
    await agreed(flags, `This deletes ${Name}, with its systems' disks and its snapshots.`);
    const started = await remote.call(deleteRange, { vpcId: VpcId });
    await follow(remote, started, flags);
    report(
      flags,
      { VpcId, ...started },
      `${printable(Name)} is ${flags.wait ? 'deleted' : 'being deleted'}.`,
    );
  });

export const exportCommand = clientCommand(
  'export',
  'write a range as a range file',
  'export "Class 4B" > lab.yaml',
)
  .argument('<range>', 'its name or id')
  .option('-o, --output <file>', 'write to this file')
  .action(async (given: string, flags: Output & { output?: string }) => {
    const remote = openRemote();
    const exported = await remote.call(exportRangeFile, { VpcId: (await findRange(remote, given)).VpcId });
    if (flags.output) await writeOutput(flags.output, exported.File);
    if (flags.json) return report(flags, exported, '');
    for (const warning of exported.Warnings) warn(printable(warning));
    if (!flags.output) process.stdout.write(exported.File);
    return undefined;
  });
