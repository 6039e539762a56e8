import * as api from '../../contract/library/templates/endpoints.ts';
import { launchRange } from '../../contract/ranges/lifecycle/endpoints.ts';
import { clientCommand, type Output, report, SET, timeOf } from '../client-command.ts';
import { commandGroup, listing, removing } from '../collections.ts';
import { follow, NO_WAIT } from '../follow.ts';
import { findTemplate, templatesOf } from '../named.ts';
import { findRange, openRemote } from '../remote.ts';
import { printable } from '../terminal.ts';

const ls = listing(clientCommand('ls', 'list the templates that you may launch', 'templates ls'), {
  key: 'templates',
  read: templatesOf,
  columns: {
    name: (each) => each.name,
    version: (each) => each.version,
    state: (each) => each.state,
    made: (each) => timeOf(each.timestamp),
    id: (each) => each.id,
  },
  empty: 'There are no templates yet. Make one with `tiltyard templates create RANGE NAME`.',
});

const create = clientCommand(
  'create',
  'make a template of a range, with its disks',
  'templates create "Web lab" "Web lab, spring"',
  'templates create "Web lab" "Web lab, spring" --new-version',
)
  .argument('<range>', 'its name or id')
  .argument('<name>', "the template's name")
  .option('--new-version', 'add a version to the template of that name or id')
  .option('--description <text>', 'what it is for')
  .option('--locked', 'its ranges are Legacy ranges')
  .option(...NO_WAIT)
  .action(
    async (
      range: string,
      name: string,
      flags: Output & { newVersion?: boolean; description?: string; locked?: boolean; wait: boolean },
    ) => {
      const remote = openRemote();
      const { VpcId: vpcId } = await findRange(remote, range);
      const which = flags.newVersion ? { templateId: (await findTemplate(remote, name)).id } : { name };
      const { description, locked } = flags;
      const started = await remote.call(api.createTemplate, { vpcId, description, locked, ...which });
      await follow(remote, started, flags);
      report(
        flags,
        started,
        `${flags.wait ? 'Made' : 'Making'} version ${started.Version} of ${name} (${started.TemplateId}).`,
      );
    },
  );

const launch = clientCommand(
  'launch',
  'launch a range from a template',
  'templates launch "Web lab, spring" --name "Class 4B"',
)
  .argument('<template>', 'its name or id')
  .option('--name <name>', "the range's name; by default the template's")
  .option('--host <host>', '`local` or an AWS region')
  .option(...SET)
  .option(...NO_WAIT)
  .action(
    async (
      wanted: string,
      flags: Output & { name?: string; host?: string; set: Record<string, string>; wait: boolean },
    ) => {
      const remote = openRemote();
      const { id: LabId, name } = await findTemplate(remote, wanted);
      const Name = flags.name ?? name;
      const started = await remote.call(launchRange, { LabId, Name, Host: flags.host, Variables: flags.set });
      await follow(remote, started, flags);
      report(
        flags,
        started,
        `${printable(Name)} is ${flags.wait ? 'up' : 'on its way'}: ${remote.url}/labs/${started.VpcId}`,
      );
    },
  );

const rm = removing(
  clientCommand('rm', 'delete a template. Its ranges stay', 'templates rm "Web lab, spring"'),
  {
    noun: 'template',
    key: 'TemplateId',
    along: 'all its versions',
    find: (remote, wanted) => findTemplate(remote, wanted).then(({ id, name }) => [id, name]),
    remove: ({ call }, id) => call(api.deleteTemplate, { id }),
  },
);

export const templatesCommand = commandGroup('templates', 'list, make, launch and delete templates', [
  ls,
  create,
  launch,
  rm,
]);
