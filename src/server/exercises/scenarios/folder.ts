// Reads a scenario's folder into what the database stores.
import { basename, extname } from 'node:path';
import { z } from 'zod';
import { DEFAULT_INTERVAL_SECONDS } from '../../../contract/exercises/checks/entities.ts';
import { flagListInput } from '../../../contract/exercises/flags/entities.ts';
import { injectListInput } from '../../../contract/exercises/injects/entities.ts';
import { scenarioFile, type ScenarioFile } from '../../../contract/exercises/scenarios/scenario-file.ts';
import { pictureProblem } from '../../../contract/pictures.ts';
import type { Folder } from '../../library/range-files/folder.ts';
import { type Plan, planOf, readMarkdown, withValues } from '../../library/range-files/read.ts';

// Reads the checks and injects of a scenario's folder into what the API takes.
type AddressOf = (hostname: string) => string | undefined;

const scriptOf = (
  folder: Folder,
  at: (string | number)[],
  { run, script }: { run?: string; script?: string },
) => (script === undefined ? run : folder.text([...at, 'script'], script));

/** A task's `Kind` and `Check`, if it has one. */
function checkOf(
  folder: Folder,
  task: Pick<ScenarioFile['tasks'][number], 'check' | 'rounds'>,
  index: number,
  addressOf: AddressOf,
) {
  const check = task.rounds ?? task.check;
  if (!check) return {};
  const Kind = task.rounds ? 'rounds' : 'check';
  const common = {
    Type: check.type,
    System: addressOf(check.system),
    Interval: check.every ?? (task.rounds && DEFAULT_INTERVAL_SECONDS),
    Timeout: check.timeout,
  };
  if (check.type === 'script')
    return { Kind, Check: { ...common, Script: scriptOf(folder, ['tasks', index, Kind], check) } };
  if (check.type !== 'http') return { Kind, Check: { ...common, Port: check.port } };
  const { port: Port, tls: Tls, path: Path, status: Status, contains: Contains, lacks: Lacks } = check;
  return { Kind, Check: { ...common, Port, Tls, Path, Status, Contains, Lacks } };
}

function injectsOf(folder: Folder, file: ScenarioFile, addressOf: AddressOf) {
  const injects = file.injects.map(({ name, minute, announcement, action }, index) => ({
    Name: name,
    Minute: minute,
    Announcement: announcement,
    Action: action && {
      Type: action.playbook === undefined ? 'script' : 'playbook',
      System: addressOf(action.system),
      Script: scriptOf(folder, ['injects', index, 'action'], action),
      PlaybookId: action.playbook,
      Variables: action.variables,
    },
  }));
  const { data, error } = injectListInput.safeParse({ injects });
  if (error) throw folder.yaml.refusal(error.issues.map(({ path, message }) => [path.slice(0, 2), message]));
  return data.injects;
}

const addressOf = ({ systems }: Plan, wanted: string | undefined) =>
  systems.find(({ hostname }) => hostname === wanted)?.addresses[0];

function flagsOf(folder: Folder, { tasks }: ScenarioFile, plan: Plan) {
  const flags = tasks.map(({ hint, decay, plant, ...task }, index) => ({
    FlagId: String(index),
    Name: task.name,
    Value: task.points,
    Category: task.category,
    Description: task.description,
    Hidden: task.hidden,
    Prerequisites: task.after.map((wanted) => String(tasks.findIndex(({ name }) => name === wanted))),
    Decay: decay && { Function: decay.function, Rate: decay.rate, Minimum: decay.minimum },
    FirstSolveBonus: task.firstSolveBonus,
    Hint: hint?.text,
    HintCost: hint?.cost,
    FurtherHints: task.furtherHints.map(({ text, cost }) => ({ Text: text, Cost: cost })),
    Tags: task.tags,
    CorrectAnswers: task.answers,
    IgnoreCase: task.ignoreCase,
    Regex: task.regex,
    RequireAll: task.requireAll,
    ...checkOf(folder, task, index, (hostname) => addressOf(plan, hostname)),
    Dynamic: plant !== undefined,
    DynamicConfig: plant && {
      System: addressOf(plan, plant.system),
      ScriptType: 'SSH',
      Script: 'run' in plant ? plant.run : folder.text(['tasks', index, 'plant', 'script'], plant.script),
    },
  }));
  const { data, error } = flagListInput.safeParse({ flags });
  if (error)
    throw folder.yaml.refusal(
      error.issues.map(({ path, message }) => [['tasks', ...path.slice(1, 2)], message]),
    );
  return data.flags.map((flag, index) => ({ ...flag, paths: tasks[index]?.files ?? [] }));
}

/** A task's file that is not listed by itself is kept from participants, who get it through the task. */
function handoutsOf(folder: Folder, { files, tasks }: ScenarioFile) {
  const listed = files.map((file, index) => ({ ...file, at: ['files', index, 'path'] }));
  const ofTasks = tasks.flatMap((task, index) =>
    task.files.map((path) => ({
      path,
      name: basename(path),
      description: '',
      participants: false,
      at: ['tasks', index, 'files'],
    })),
  );
  const byPath = new Map([...ofTasks, ...listed].map((file) => [file.path, file]));
  return Array.from(byPath.values(), ({ at, participants, ...labels }) => ({
    ...labels,
    fileName: basename(labels.path),
    access: participants ? ('student' as const) : ('admin' as const),
    data: folder.bytes(at, labels.path).toString('base64'),
  }));
}

function pictureOf(folder: Folder, path: string) {
  const [ext, bytes] = [extname(path).slice(1).toLowerCase(), folder.bytes(['image'], path)];
  const problem = pictureProblem(ext, bytes.length);
  if (problem) throw folder.yaml.refusal([[['image'], problem]]);
  return { ext, data: bytes.toString('base64') };
}

export function readScenarioFolder(folder: Folder) {
  const { yaml } = folder;
  const given = z.looseObject({ range: z.unknown() }).safeParse(yaml.data).data;
  const file = yaml.as(scenarioFile, given ? { ...given, range: withValues(given.range) } : yaml.data);
  const { name, description, type, difficulty, containsMalware, image } = file;
  const plan = planOf(folder, ['range'], file.range);
  const [unvalued] = plan.unvalued;
  if (unvalued) throw yaml.refusal([[['range', 'parameters', unvalued], 'Give this parameter a value']]);

  return {
    settings: {
      name,
      description,
      type,
      difficulty,
      containsMalware,
      keyTakeaways: file.keyTakeaways.join('\n'),
      participantSystem: addressOf(plan, file.participantSystem) ?? null,
    },
    picture: image ? pictureOf(folder, image) : undefined,
    readmes: {
      student: readMarkdown(folder, 'brief', file.brief, plan.variables),
      admin: readMarkdown(folder, 'debrief', file.debrief, plan.variables),
    },
    handouts: handoutsOf(folder, file),
    plan,
    flags: flagsOf(folder, file, plan),
    injects: injectsOf(folder, file, (hostname) => addressOf(plan, hostname)),
  };
}

export type FolderScenario = ReturnType<typeof readScenarioFolder>;
