import { deleteScenario } from '../../contract/exercises/scenarios/endpoints.ts';
import { addScenarioFile } from '../../contract/library/range-files/endpoints.ts';
import { counted } from '../../contract/text.ts';
import { clientCommand, type Output, report } from '../client-command.ts';
import { commandGroup, listing, removing } from '../collections.ts';
import { findScenario, scenariosOf } from '../named.ts';
import { openRemote } from '../remote.ts';
import { sourceFilesAt } from '../source-files.ts';
import { printable } from '../terminal.ts';

const ls = listing(clientCommand('ls', 'list the scenarios', 'scenarios ls'), {
  key: 'Scenarios',
  read: scenariosOf,
  columns: {
    name: (each) => each.Name,
    type: (each) => each.ScenarioType ?? undefined,
    tasks: (each) => each.TaskCount,
    points: (each) => each.Points,
    id: (each) => each.ScenarioId,
  },
  empty: 'There are no scenarios yet. Add one with `tiltyard scenarios add FILE`.',
});

const add = clientCommand(
  'add',
  'make a scenario, and the template of its range, from a scenario file',
  'scenarios add examples/scenarios/low-tide --name "Low Tide, spring"',
)
  .argument('[file]', 'a scenario file, its folder, or an archive of that', '.')
  .option('--name <name>', "in place of the file's")
  .option('--host <host>', '`local` or an AWS region')
  .option('--dry-run', 'check the file, and make nothing')
  .action(async (given: string, flags: Output & { name?: string; host?: string; dryRun?: boolean }) => {
    const remote = openRemote();
    const source = await sourceFilesAt(given, 'scenario');
    const added = await remote.call(addScenarioFile, {
      ...source,
      Name: flags.name,
      Host: flags.host,
      DryRun: flags.dryRun,
    });
    const what = `${printable(added.Name)}, with ${counted(added.SystemCount, 'system')} and ${counted(added.TaskCount, 'task')}`;
    report(
      flags,
      added,
      added.ScenarioId
        ? `Added ${what}: ${remote.url}/scenarios/${added.ScenarioId}`
        : `The file is sound: ${what}.`,
    );
  });

const rm = removing(
  clientCommand('rm', 'delete a scenario. Its events stay', 'scenarios rm "Low Tide, spring"'),
  {
    noun: 'scenario',
    key: 'ScenarioId',
    find: (remote, wanted) => findScenario(remote, wanted).then(({ ScenarioId, Name }) => [ScenarioId, Name]),
    remove: ({ call }, id) => call(deleteScenario, { id }),
  },
);

export const scenariosCommand = commandGroup('scenarios', 'list, add and delete scenarios', [ls, add, rm]);
