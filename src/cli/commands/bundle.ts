import { createWriteStream, existsSync } from 'node:fs';
import { rename, rm } from 'node:fs/promises';
import { get as plainGet, type IncomingMessage } from 'node:http';
import { get as secureGet } from 'node:https';
import { text } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import { Argument } from 'commander';
import { failureIn } from '../../contract/client.ts';
import * as api from '../../contract/exchange/bundles/endpoints.ts';
import { safeFileName } from '../../contract/ranges/documents/file-names.ts';
import { MEGABYTE } from '../../contract/units.ts';
import { messageOf } from '../../os/errors.ts';
import { clientCommand, type Output, report } from '../client-command.ts';
import { commandGroup } from '../collections.ts';
import { CommandError } from '../exit-codes.ts';
import { findEvent, findScenario, findTemplate } from '../named.ts';
import { failureOf, openRemote, type Remote } from '../remote.ts';
import { printable } from '../terminal.ts';
import { showProgress, upload } from '../upload.ts';

const PREPARE: Record<api.BundleKind, (remote: Remote, wanted: string) => Promise<api.PreparedBundle>> = {
  template: async (remote, wanted) =>
    remote.call(api.exportTemplate, { id: (await findTemplate(remote, wanted)).id }),
  scenario: async (remote, wanted) =>
    remote.call(api.exportScenario, { id: (await findScenario(remote, wanted)).ScenarioId }),
  event: async (remote, wanted) =>
    remote.call(api.exportEvent, { eventId: (await findEvent(remote, wanted)).EventId }),
};

const withLeftOut = (done: string, leftOut: string[]) =>
  printable(
    [
      done,
      ...(leftOut.length > 0 ? ['Not carried over:'] : []),
      ...leftOut.map((each) => `  - ${each}`),
    ].join('\n'),
  );

/** The server may know itself under another name than the one that reaches it from here. */
async function openDownload({ url }: Remote, signedUrl: string) {
  const { pathname, search } = new URL(signedUrl);
  const response = await new Promise<IncomingMessage>((resolve, reject) => {
    (url.startsWith('https:') ? secureGet : plainGet)(url + pathname + search, resolve).on('error', reject);
  });
  if (response.statusCode === 200) return response;
  throw await failureIn(new Response(await text(response), { status: response.statusCode }));
}

/** The file appears only once it is whole, and only its owner can read it. */
async function save(response: IncomingMessage, path: string) {
  const draft = `${path}.${process.pid}.part`;
  const file = createWriteStream(draft, { flags: 'wx', mode: 0o600, flush: true });
  const timer = setInterval(
    () => showProgress(`Writing ${path}: ${Math.floor(file.bytesWritten / MEGABYTE)} MB`),
    200,
  );
  try {
    await pipeline(response, file);
    await rename(draft, path);
    return file.bytesWritten;
  } catch (error) {
    await rm(draft, { force: true });
    throw new CommandError('failed', `${path} was not written. ${messageOf(error)}`);
  } finally {
    clearInterval(timer);
    showProgress('');
  }
}

const exportBundle = clientCommand(
  'export',
  'write a template, scenario or event to one file, with its disks, answers and passwords',
  'bundle export template "Web lab, spring"',
  'bundle export event "Spring cup" --output cup.tiltyard',
)
  .addArgument(new Argument('<kind>', 'what to export').choices(api.bundleKind.options))
  .argument('<name>', 'its name or id')
  .option('-o, --output <file>', 'written over if it exists; by default a new file named after it')
  .action(async (kind: api.BundleKind, wanted: string, flags: Output & { output?: string }) => {
    const remote = openRemote();
    const { Url, FileName, LeftOut } = await PREPARE[kind](remote, wanted);
    const path = flags.output ?? safeFileName(FileName);
    if (!flags.output && existsSync(path))
      throw new CommandError('conflict', `${path} exists. Name it with --output to write over it.`);
    const response = await openDownload(remote, Url).catch((error: unknown) =>
      Promise.reject(failureOf(remote, error)),
    );
    const Bytes = await save(response, path);
    report(
      flags,
      { File: path, Bytes, LeftOut },
      withLeftOut(`Wrote ${path} (${Math.ceil(Bytes / MEGABYTE)} MB).`, LeftOut),
    );
  });

const importBundle = clientCommand(
  'import',
  'make a template, scenario or event from a bundle: all of it, or nothing',
  'bundle import cup.tiltyard --name "Autumn cup"',
)
  .argument('<file>', 'the bundle')
  .option('--name <name>', "in place of the bundle's")
  .option('--host <host>', '`local`, or an AWS region for a bundle without disks')
  .action(async (path: string, flags: Output & { name?: string; host?: string }) => {
    const made = await upload(openRemote(), api.importBundle, { Name: flags.name, Host: flags.host }, path);
    report(flags, made, withLeftOut(`Imported the ${made.Kind} ${made.Name} (${made.Id}).`, made.LeftOut));
  });

export const bundleCommand = commandGroup(
  'bundle',
  'move a template, scenario or event between installations',
  [exportBundle, importBundle],
);
