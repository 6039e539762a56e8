import { readFile } from 'node:fs/promises';
import { basename } from 'node:path';
import * as api from '../../contract/exchange/imports/endpoints.ts';
import type { Invite } from '../../contract/people/users/entities.ts';
import { asOneFile } from '../challenge-folder.ts';
import { clientCommand, type Output, passwordLines, report, table, writeOutput } from '../client-command.ts';
import { commandGroup } from '../collections.ts';
import { CommandError } from '../exit-codes.ts';
import { findEvent } from '../named.ts';
import { openRemote } from '../remote.ts';
import { printable, warn } from '../terminal.ts';
import { sizeOfFile, upload } from '../upload.ts';

interface Flags extends Output {
  dryRun?: boolean;
  name?: string;
}

const DRY_RUN = ['--dry-run', 'show what it would do, and do nothing'] as const;
const NOTHING_DONE = 'This was a dry run. Nothing was changed.';

/** Warnings go to standard error, unless they are part of the JSON. */
function tell(
  flags: Flags,
  outcome: { Warnings: string[]; invites?: Invite[] },
  listed: string,
  done: string,
) {
  const passwords = passwordLines(outcome.invites ?? []);
  for (const warning of flags.json ? [] : outcome.Warnings) warn(printable(warning));
  report(
    flags,
    outcome,
    [listed, ...passwords, flags.dryRun ? NOTHING_DONE : printable(done)].filter(Boolean).join('\n'),
  );
}

const listTasks = ({ Tasks }: api.TasksPreview) =>
  table(
    Tasks,
    {
      task: ({ Name, Hidden }) => (Hidden ? `${Name} (hidden)` : Name),
      category: (task) => task.Category,
      points: (task) => task.Value,
      answers: (task) => task.AnswerCount,
      hints: (task) => task.HintCount,
      files: (task) => task.FileCount,
    },
    'There are no new tasks.',
  );

async function asEvent(given: string, flags: Flags & { invite?: boolean }) {
  const remote = openRemote();
  const input = { Name: flags.name, Invite: flags.invite, DryRun: flags.dryRun };
  const outcome = await asOneFile(given, (path) => upload(remote, api.importEvent, input, path));
  const { Name, TeamCount, PlayerCount, SolveCount, EventId } = outcome;
  const counts = printable(`${Name}. Teams: ${TeamCount}, players: ${PlayerCount}, solves: ${SolveCount}.`);
  tell(flags, outcome, `${listTasks(outcome)}\n${counts}`, `Imported: ${remote.url}/events/a/${EventId}`);
}

const ctfd = clientCommand(
  'ctfd',
  'make an event of a CTFd export, with its teams, files and history',
  'import ctfd export.zip --dry-run',
  'import ctfd export.zip --invite',
)
  .argument('<zip>', "the export from CTFd's Backup page")
  .option('--name <name>', "the event's name, in place of the export's")
  .option('--invite', 'invite the players who have no account here')
  .option(...DRY_RUN)
  .action(asEvent);

const challenges = clientCommand(
  'challenges',
  "make an event of CTFd's CSV or of ctfcli files, or add them to one",
  'import challenges ./my-ctf --name "Spring CTF"',
  'import challenges challenges.csv --event Finals --dry-run',
)
  .argument('<source>', 'a CSV or xlsx file, a folder or archive of ctfcli files, or a CTFd export')
  .option('--name <name>', "the new event's name")
  .option('--event <event>', 'add them to this event, by name or id')
  .option(...DRY_RUN)
  .action(async (given: string, flags: Flags & { event?: string }) => {
    if (!flags.event) return asEvent(given, flags);
    if (flags.name) throw new CommandError('badInput', 'Give either --name, for a new event, or --event.');
    const remote = openRemote();
    const { EventId: eventId, Name } = await findEvent(remote, flags.event);
    const outcome = await asOneFile(given, (path) =>
      upload(remote, api.importTasks, { eventId, DryRun: flags.dryRun }, path),
    );
    return tell(flags, outcome, listTasks(outcome), `Tasks added to ${Name}: ${outcome.Tasks.length}.`);
  });

const roster = clientCommand(
  'roster',
  'add people and teams to an event, and invite those who are new',
  'import roster class.xlsx --event Finals --dry-run',
)
  .argument('<file>', 'CSV, TSV or xlsx, with the headings Email, Name and Team')
  .requiredOption('--event <event>', 'its name or id')
  .option(...DRY_RUN)
  .action(async (path: string, flags: Flags & { event: string }) => {
    const remote = openRemote();
    const { EventId: eventId, Name } = await findEvent(remote, flags.event);
    const outcome = await upload(remote, api.importRoster, { eventId, DryRun: flags.dryRun }, path);
    const listed = table(
      outcome.People,
      {
        action: (each) => each.Action,
        email: (each) => each.Email,
        name: (each) => each.Name,
        team: (each) => each.Team,
      },
      'It lists teams, and no people.',
    );
    tell(flags, outcome, `${listed}\nNew teams: ${outcome.NewTeams.length}.`, `Imported into ${Name}.`);
  });

function collectImage(pair: string, earlier: Record<string, string>) {
  const [, template, image] = /^([^=]+)=(.*)$/.exec(pair) ?? [];
  if (!template || image === undefined)
    throw new CommandError('badInput', `--map takes TEMPLATE=IMAGE, not ${pair}`);
  return { ...earlier, [template]: image };
}

const ludus = clientCommand(
  'ludus',
  'write a Ludus range config as a range file',
  'import ludus range-config.yml --dry-run',
  'import ludus range-config.yml --map win2022-server-x64-template="Server 2022" -o range.yaml',
  'import ludus range-config.yml | tiltyard up -',
)
  .argument('<config>', 'the YAML file')
  .option(
    '--map <template=image>',
    'our image for a template, or none to leave its machines out; may be given many times',
    collectImage,
    {},
  )
  .option('--name <name>', "the range's name")
  .option('-o, --output <file>', 'write to this file')
  .option('--dry-run', 'show each template with its image, and write nothing')
  .action(async (path: string, flags: Flags & { map: Record<string, string>; output?: string }) => {
    if ((await sizeOfFile(path)) > api.IMPORT_LIMITS.tableBytes)
      throw new CommandError('badInput', `${path} is too large for a range config.`);
    const input = {
      Path: basename(path),
      Base64: await readFile(path, 'base64'),
      Name: flags.name,
      Images: flags.map,
    };
    const outcome = await openRemote().call(api.convertLudus, input);
    if (!flags.dryRun && !flags.output) return tell(flags, outcome, outcome.File.trimEnd(), '');
    if (flags.output && !flags.dryRun) await writeOutput(flags.output, outcome.File);
    const listed = table(
      outcome.Templates,
      {
        template: (each) => each.Template,
        image: (each) => each.Image || '(left out)',
        machines: (each) => each.Machines.join(', '),
      },
      '',
    );
    return tell(flags, outcome, listed, `Launch it with: tiltyard up ${flags.output}`);
  });

export const importCommand = commandGroup(
  'import',
  'bring in challenges, rosters and ranges from other tools',
  [ctfd, challenges, roster, ludus],
);
