import { createImage, deleteImage } from '../../contract/ranges/images/custom.ts';
import { getImages } from '../../contract/ranges/systems/endpoints.ts';
import { clientCommand, type Output, report } from '../client-command.ts';
import { commandGroup, listing, removing } from '../collections.ts';
import { follow, NO_WAIT } from '../follow.ts';
import { findNamed, findRange, findSystem, openRemote, type Remote } from '../remote.ts';
import { importCommand } from './images-import.ts';

const IN_RANGE = ['--range <range>', "those of this range's host, and not of this machine"] as const;

async function imagesOf(remote: Remote, { range }: { range?: string }) {
  const VpcId = range && (await findRange(remote, range)).VpcId;
  return (await remote.call(getImages, { VpcId })).Images;
}

const ls = listing(
  clientCommand('ls', 'list the images that systems can be made from', 'images ls').option(...IN_RANGE),
  {
    key: 'Images',
    read: imagesOf,
    columns: {
      id: (image) => image.Id,
      name: (image) => image.Name,
      category: (image) => image.Category,
      state: ({ Failure, Progress, BuiltOnFirstUse }) =>
        Failure ? 'failed' : (Progress ?? (BuiltOnFirstUse ? 'built at first use' : 'ready')),
    },
    empty: 'The host offers no images now.',
  },
);

const save = clientCommand(
  'save',
  "save a system's disk as a custom image",
  'images save "Web lab" web "Old Apache"',
)
  .argument('<range>', 'its name or id')
  .argument('<system>', 'its hostname, name or id')
  .argument('<name>', "the image's name")
  .option('--description <text>', 'what it is for')
  .option(...NO_WAIT)
  .action(
    async (
      given: string,
      system: string,
      Name: string,
      flags: Output & { description?: string; wait: boolean },
    ) => {
      const remote = openRemote();
      const range = await findRange(remote, given);
      const [{ VpcId }, { InstanceId }] = [range, findSystem(range, system)];
      const started = await remote.call(createImage, {
        VpcId,
        InstanceId,
        Name,
        Description: flags.description,
      });
      await follow(remote, started, flags);
      report(flags, started, `${flags.wait ? 'Saved' : 'Saving'} ${Name} (${started.ImageId}).`);
    },
  );

const rm = removing(
  clientCommand('rm', 'delete a custom image. Systems made from it stay', 'images rm "Old Apache"').option(
    ...IN_RANGE,
  ),
  {
    noun: 'image',
    key: 'ImageId',
    async find(remote, wanted, flags: { range?: string }) {
      const custom = (await imagesOf(remote, flags)).filter(({ Custom }) => Custom);
      const { Id, Name } = findNamed('custom image', wanted, custom, (image) => [image.Id, image.Name]);
      return [Id, Name];
    },
    remove: ({ call }, ImageId) => call(deleteImage, { ImageId }),
  },
);

export const imagesCommand = commandGroup('images', 'list, save, import and delete images', [
  ls,
  save,
  importCommand,
  rm,
]);
