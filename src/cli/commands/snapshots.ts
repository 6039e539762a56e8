import * as api from '../../contract/ranges/snapshots/endpoints.ts';
import { ORIGINAL } from '../../contract/ranges/snapshots/entities.ts';
import { agreed, clientCommand, type Output, report, table, timeOf, YES } from '../client-command.ts';
import { follow, NO_WAIT } from '../follow.ts';
import { findNamed, findRange, findSystem, openRemote } from '../remote.ts';
import { printable } from '../terminal.ts';

interface Flags extends Output {
  system?: string;
  yes?: boolean;
  wait: boolean;
}

const SYSTEM = ['--system <system>', 'one system, and not the whole range'] as const;

async function subjectOf(given: string, flags: Flags) {
  const remote = openRemote();
  const range = await findRange(remote, given);
  const system = flags.system ? findSystem(range, flags.system) : undefined;
  const { Name, Snapshots = [] } = system ?? range;
  const named = (wanted: string) =>
    findNamed('snapshot', wanted, Snapshots, ({ SnapId, CustomerName }) => [SnapId, CustomerName]);
  return { remote, target: { VpcId: range.VpcId, InstanceId: system?.InstanceId }, Name, Snapshots, named };
}

export const snapshotCommand = clientCommand(
  'snapshot',
  "save a range's disks at one instant, or list or delete its snapshots",
  'snapshot "Class 4B" before-the-exploit',
  'snapshot "Class 4B" patched --system web',
  'snapshot "Class 4B" --list',
)
  .argument('<range>', 'its name or id')
  .argument('[name]', "the snapshot's name; by default the time")
  .option(...SYSTEM)
  .option('--list', 'list the snapshots')
  .option('--delete <snapshot>', 'delete this one, by name or id')
  .option(...YES)
  .option(...NO_WAIT)
  .action(
    async (given: string, name: string | undefined, flags: Flags & { list?: boolean; delete?: string }) => {
      const { remote, target, Snapshots, named } = await subjectOf(given, flags);
      if (flags.list) {
        const listed = table(
          Snapshots,
          {
            name: (each) => each.CustomerName,
            taken: (each) => timeOf(each.CreateDate),
            state: ({ Pending, Failure }) => (Failure ? 'failed' : Pending ? 'pending' : 'ready'),
            id: (each) => each.SnapId,
          },
          'It has no snapshots.',
        );
        return report(flags, { Snapshots }, listed);
      }
      if (flags.delete) {
        const { SnapId, CustomerName } = named(flags.delete);
        await agreed(flags, `This deletes the snapshot ${CustomerName}.`);
        await remote.call(target.InstanceId ? api.deleteSystemSnapshot : api.deleteFullSnapshot, {
          ...target,
          SnapId,
        });
        return report(flags, { SnapId }, `Deleted ${printable(CustomerName)}.`);
      }
      const CustomerName = name ?? `${new Date().toISOString().slice(0, 19)}Z`;
      const started = await remote.call(api.takeSnapshot, { ...target, CustomerName });
      await follow(remote, started, flags);
      return report(flags, started, `${flags.wait ? 'Took' : 'Taking'} ${CustomerName} (${started.SnapId}).`);
    },
  );

export const revertCommand = clientCommand(
  'revert',
  'put a range, or one system, back to a snapshot',
  'revert "Class 4B" before-the-exploit --yes',
  'revert "Class 4B" --system web',
)
  .argument('<range>', 'its name or id')
  .argument('[snapshot]', 'its name or id', ORIGINAL)
  .option(...SYSTEM)
  .option(...YES)
  .option(...NO_WAIT)
  .action(async (given: string, wanted: string, flags: Flags) => {
    const { remote, target, Name, named } = await subjectOf(given, flags);
    const { SnapId, CustomerName } = named(wanted);
    const { Removed } = target.InstanceId
      ? { Removed: [] }
      : await remote.call(api.previewRevert, { ...target, SnapId });
    const removed = Removed.length > 0 ? `, and removes ${Removed.map((each) => each.Name).join(', ')}` : '';
    await agreed(flags, `This loses what changed in ${Name} since ${CustomerName}${removed}.`);
    const started = await remote.call(api.revertToSnapshot, { ...target, SnapId });
    await follow(remote, started, flags);
    report(
      flags,
      started,
      printable(`${Name} is ${flags.wait ? 'back at' : 'going back to'} ${CustomerName}.`),
    );
  });
