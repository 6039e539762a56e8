// From the text of a range file to a plan: a blueprint that still names its images, playbooks and passwords.
import { z } from 'zod';
import { rejectProblems } from '../../../contract/errors.ts';
import { scenarioFile } from '../../../contract/exercises/scenarios/scenario-file.ts';
import { tooLargeMessage } from '../../../contract/files.ts';
import type { Markdown } from '../../../contract/library/range-files/fields.ts';
import { layOut } from '../../../contract/library/range-files/layout.ts';
import {
  type FileSystem,
  parameters,
  type RangeContents,
  rangeFile,
} from '../../../contract/library/range-files/range-file.ts';
import { MAX_MARKDOWN_BYTES } from '../../../contract/ranges/documents/entities.ts';
import { MAX_SCRIPT_LENGTH } from '../../../contract/ranges/scripts/entities.ts';
import { DEFAULT_DISK_GB } from '../../../contract/ranges/systems/specs.ts';
import type { PackedFile } from '../../../os/tar.ts';
import type { Blueprint, BlueprintSystem } from '../../platform/database/tables/blueprint.ts';
import { sealValues, type Secrets } from '../../platform/secrets.ts';
import { setupScript, wholeScript } from '../../ranges/model/parts.ts';
import { fillerOf, fillingsOf, type Values } from './fillings.ts';
import type { Folder } from './folder.ts';

/** Only what takes parameters. The rest is checked afterwards, with their values in place. */
const beforeValues = z.looseObject({
  parameters,
  domain: z.string().optional(),
  apps: z.array(z.looseObject({ url: z.string().optional() })).optional(),
});

/** A range's fields as they stand in the YAML, with the parameters' values filled in. `kept` are a standing range's. */
export function withValues(data: unknown, given: Values = {}, kept: Values = {}) {
  const fields = beforeValues.safeParse(data).data;
  if (!fields) return data;
  const unknown = Object.keys(given).filter((name) => !Object.hasOwn(fields.parameters, name));
  rejectProblems(
    Object.fromEntries(unknown.map((name) => [`Variables.${name}`, `The file has no parameter "${name}"`])),
  );
  const [typed, standing] = [new Map(Object.entries(given)), new Map(Object.entries(kept))];
  const chosen = Object.entries(fields.parameters).map(([name, each]) => {
    const value =
      each.value === null ? typed.get(name) || (standing.get(name) ?? null) : (typed.get(name) ?? each.value);
    return [name, { ...each, value }] as const;
  });
  const filledIn = fillerOf(Object.fromEntries(chosen.map(([name, { value }]) => [name, value ?? ''])));
  return {
    ...fields,
    parameters: Object.fromEntries(chosen),
    domain: fields.domain && filledIn(fields.domain),
    apps: fields.apps?.map((app) => ({ ...app, url: app.url && filledIn(app.url) })),
  };
}

function scriptOf(folder: Folder, at: PropertyKey[], system: FileSystem): BlueprintSystem['script'] {
  const { files, scriptType: type, after, repeatable } = system;
  const laid = files
    ? folder
        .under([...at, 'files'], files)
        .map((path) => ({ path: `/${path}`, text: folder.text([...at, 'files'], `${files}/${path}`) }))
    : [];
  const textOf = (
    field: PropertyKey[],
    { script: path, run = '' }: { script?: string; run?: string } = {},
  ) => {
    const text = path ? folder.text([...field, 'script'], path) : run;
    return text.trim() ? text : '';
  };
  const parts = {
    setup: setupScript(laid, textOf([...at, 'setup'], system.setup)),
    source: textOf(at, system),
  };
  const whole = wholeScript(parts);
  if (whole.length > MAX_SCRIPT_LENGTH)
    throw folder.yaml.refusal([[at, `Its script and files must be at most ${MAX_SCRIPT_LENGTH} characters`]]);
  if (whole) return { type, ...parts, after, repeatable };
  if (after.length > 0)
    throw folder.yaml.refusal([[[...at, 'after'], 'Only a system with a script can wait']]);
  return undefined;
}

export const isScript = (content: Buffer) => content.toString('latin1', 0, 2) === '#!';

function playbookFiles(folder: Folder, at: PropertyKey[], { path, files }: FileSystem['playbooks'][number]) {
  const packed = (name: string, content: Buffer): PackedFile => ({
    path: name,
    content,
    executable: isScript(content),
  });
  if (!path) {
    const names = Object.keys(files ?? {}).toSorted();
    return names.map((name) => packed(name, Buffer.from(files?.[name] ?? '')));
  }
  const field = [...at, 'path'];
  if (folder.has(path)) return [packed('playbook.yml', folder.bytes(field, path))];
  return folder.under(field, path).map((name) => packed(name, folder.bytes(field, `${path}/${name}`)));
}

/** `at` is where the range's fields are in the file. `former` is as for {@link layOut}. */
export function planOf(
  folder: Folder,
  at: PropertyKey[],
  contents: RangeContents,
  former?: ReadonlyMap<string, string>,
) {
  const { layout, problems } = layOut(contents, former);
  if (!layout) throw folder.yaml.refusal(problems.map(([where, message]) => [[...at, ...where], message]));
  const { addressesOf, ...network } = layout;
  const named = Object.entries(contents.parameters);
  const spelled = new Map(contents.systems.map(({ hostname }) => [hostname.toLowerCase(), hostname]));

  const base = {
    ...network,
    domain: contents.domain ?? '',
    dnsServers: contents.dnsServers,
    vpnDns: contents.vpn,
    internet: contents.internet,
    autoOffHours: contents.autoOff,
    locked: contents.locked,
    variableNotes: Object.fromEntries(named.map(([name, { description }]) => [name, description])),
    apps: contents.apps,
  } satisfies Omit<Blueprint, 'systems'>;

  const variables = Object.fromEntries(named.map(([name, { value }]) => [name, value ?? '']));
  const unvalued = named.flatMap(([name, { value }]) => (value === null ? name : []));
  const written = beforeValues.parse(at.reduce((data, key) => Object(data)[key], folder.yaml.data));
  const apps = written.apps?.map(({ url }) => url?.trim()).join('\n');
  const fillings = fillingsOf({ domain: written.domain ?? '', apps: apps ?? '' }, variables);

  const filesByPath = new Map<string, PackedFile[]>();

  const systems = contents.systems.map((system, index) => {
    const place = [...at, 'systems', index];
    const { hostname, name = hostname, image, type, disk, attacker, kernelAccess } = system;
    const after = system.after.map((other) => spelled.get(other.toLowerCase()) ?? other);
    return {
      at: place,
      hostname,
      name,
      image,
      type,
      disk,
      attacker,
      kernelAccess,
      addresses: addressesOf(hostname),
      console: system.console,
      cachedCredentials: system.cachedCredentials,
      script: scriptOf(folder, place, { ...system, after }),
      playbooks: system.playbooks.map((playbook, position) => {
        const own = [...place, 'playbooks', position];
        const { catalog, path, entry } = playbook;
        const files = (path && filesByPath.get(path)) || playbookFiles(folder, own, playbook);
        if (path) filesByPath.set(path, files);
        return { at: own, catalog, path, entry, variables: playbook.variables, files };
      }),
    };
  });
  return { base, variables, unvalued, fillings, systems };
}

export type Plan = ReturnType<typeof planOf>;
export type PlannedSystem = Plan['systems'][number];

export const assertValuesGiven = ({ unvalued }: Plan) =>
  rejectProblems(
    Object.fromEntries(
      unvalued.map((name) => [`Variables.${name}`, `The file has no value for "${name}". Give one`]),
    ),
  );

const takesParameters = (given: Markdown | undefined) => typeof given === 'string' || given?.parameters;

export function readMarkdown(folder: Folder, field: string, given: Markdown | undefined, values: Values) {
  if (given === undefined) return undefined;
  const text = folder.markdown([field], given);
  const filled = takesParameters(given) ? fillerOf(values)(text) : text;
  if (Buffer.byteLength(filled) <= MAX_MARKDOWN_BYTES) return filled;
  throw folder.yaml.refusal([[[field], tooLargeMessage(MAX_MARKDOWN_BYTES)]]);
}

export const nameIn = ({ yaml }: Folder) => yaml.as(z.object({ name: rangeFile.shape.name })).name;

interface Former {
  /** As for {@link layOut}. */
  addresses: ReadonlyMap<string, string>;
  variables: Values;
}

export function readRangeFile(folder: Folder, values?: Values, former?: Former) {
  const { yaml } = folder;
  if (z.object({ range: z.object({}), tasks: z.array(z.unknown()) }).safeParse(yaml.data).success)
    throw yaml.refusal([
      [[], 'This is a scenario file. Add it under Scenarios, or with `tiltyard scenarios add`'],
    ]);
  const file = yaml.as(rangeFile, withValues(yaml.data, values, former?.variables));
  const plan = planOf(folder, [], file, former?.addresses);
  const { variables } = plan;
  const patternOf = (field: 'readme' | 'adminReadme') =>
    file[field] && takesParameters(file[field]) ? folder.markdown([field], file[field]) : '';
  const ofReadmes = fillingsOf({ student: patternOf('readme'), admin: patternOf('adminReadme') }, variables);
  return {
    ...plan,
    fillings: { ...plan.fillings, ...ofReadmes },
    name: file.name,
    description: file.description,
    readmes: {
      student: readMarkdown(folder, 'readme', file.readme, variables),
      admin: readMarkdown(folder, 'adminReadme', file.adminReadme, variables),
    },
  };
}

export type RangePlan = ReturnType<typeof readRangeFile>;

/** All of a plan's blueprint but its systems. */
export const sealedBaseOf = (secrets: Secrets, { base, variables, fillings }: Omit<Plan, 'systems'>) => ({
  ...base,
  sealedVariables: sealValues(secrets, variables),
  sealedFillings: sealValues(secrets, fillings),
});

/** For a plan that names only built-in images, as those that ship with the product do. */
export const stockBlueprintOf = (secrets: Secrets, plan: Plan): Blueprint => ({
  ...sealedBaseOf(secrets, plan),
  systems: plan.systems.map(
    ({ name, hostname, image, type, disk, attacker, kernelAccess, addresses, script }) => ({
      name,
      hostname,
      type,
      attacker,
      kernelAccess,
      addresses,
      script,
      imageId: image,
      os: image,
      diskGb: disk ?? DEFAULT_DISK_GB,
    }),
  ),
});

const FILES = { 'range.json': rangeFile, 'scenario.json': scenarioFile };

/** Draft 7, which is what editors' YAML plug-ins know best. */
export const jsonSchemaOf = (file: keyof typeof FILES) =>
  z.toJSONSchema(FILES[file], { io: 'input', target: 'draft-7' });
