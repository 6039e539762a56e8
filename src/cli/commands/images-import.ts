import { basename } from 'node:path';
import { Option } from 'commander';
import { ApiError } from '../../contract/errors.ts';
import {
  checkImport,
  contentsOfFile,
  followImport,
  imageNameOfFile,
  importContents,
  type ImportContents,
  importImage,
} from '../../contract/ranges/images/imports.ts';
import { hardware, type Hardware } from '../../contract/ranges/systems/virtual-machines.ts';
import { clientCommand, type Output, report } from '../client-command.ts';
import { NO_WAIT } from '../follow.ts';
import { failureOf, openRemote } from '../remote.ts';
import { printable } from '../terminal.ts';
import { showProgress, sizeOfFile, upload } from '../upload.ts';

interface Flags extends Output {
  name?: string;
  description?: string;
  contents?: ImportContents;
  firmware?: Hardware['Firmware'];
  tpm?: boolean;
  diskBus?: Hardware['DiskBus'];
  networkCard?: Hardware['NetworkCard'];
  wait: boolean;
}

const oneOf = (flags: string, help: string, { options }: { options: string[] }) =>
  new Option(flags, help).choices(options);

const inWords = ({ Firmware, Tpm, DiskBus, NetworkCard }: Hardware) =>
  ` Firmware: ${Firmware}. TPM: ${Tpm ? 'yes' : 'no'}. Disk: ${DiskBus}. Network card: ${NetworkCard}.`;

async function importFile(path: string, flags: Flags) {
  const remote = openRemote();
  const { name: Name = imageNameOfFile(basename(path)), contents: Contents = contentsOfFile(path) } = flags;
  await remote.call(checkImport, { Contents, Bytes: await sizeOfFile(path) });

  const chosen = {
    Firmware: flags.firmware,
    Tpm: flags.tpm,
    DiskBus: flags.diskBus,
    NetworkCard: flags.networkCard,
  };
  const input = { Name, Description: flags.description, Contents, ...chosen };
  const { ImageId } = await upload(remote, importImage, input, path);
  if (!flags.wait) return report(flags, { ImageId }, `Importing ${Name} (${ImageId}).`);

  const result = await followImport(remote.call, ImageId, (line) => showProgress(printable(line)))
    .catch((error: unknown) => Promise.reject(error instanceof ApiError ? failureOf(remote, error) : error))
    .finally(() => showProgress(''));
  return report(
    flags,
    result,
    `Imported ${Name} (${ImageId}).${result.Hardware ? inWords(result.Hardware) : ''}`,
  );
}

export const importCommand = clientCommand(
  'import',
  'make a custom image of a qcow2, raw, VMDK, VHDX or OVA disk, an ISO or a container archive',
  'images import metasploitable.vmdk --disk-bus ide',
  'images import win11.iso --name "Windows 11 installer" --firmware uefi --tpm',
)
  .argument('<file>', 'the file to upload')
  .option('--name <name>', "the image's name, if not the file's")
  .option('--description <text>', 'what it is for')
  .addOption(oneOf('--contents <kind>', 'what the file is, if its name does not say', importContents))
  .addOption(oneOf('--firmware <kind>', 'what boots the machine', hardware.shape.Firmware))
  .option('--tpm', 'give it a TPM 2.0')
  .option('--no-tpm', 'give it none, even if an OVA asks for one')
  .addOption(
    oneOf('--disk-bus <kind>', 'virtio is fastest, and needs a driver in the guest', hardware.shape.DiskBus),
  )
  .addOption(oneOf('--network-card <kind>', 'the card that the guest sees', hardware.shape.NetworkCard))
  .option(...NO_WAIT)
  .action(importFile);
