// Turns challenges into our flags, and says what does not survive that.
import {
  type Flag,
  flagListInput,
  MAX_FLAGS,
  techniqueId,
} from '../../../../contract/exercises/flags/entities.ts';
import { newId } from '../../../platform/ids.ts';
import { MAX_FILES } from '../../../ranges/documents/uploads.ts';
import { type Findings, refusalOf } from '../findings.ts';
import { answersOf } from './answers.ts';
import type { Challenge, Field } from './challenge.ts';

/** Where each field of a flag came from, to name it in a refusal. */
const ORIGINS: Record<string, Field> = {
  Name: 'name',
  Category: 'category',
  Description: 'description',
  Value: 'value',
  Decay: 'minimum',
  CorrectAnswers: 'flags',
  Hint: 'hints',
  HintCost: 'hints',
  FurtherHints: 'hints',
  Tags: 'tags',
  Files: 'files',
  Prerequisites: 'requirements',
};

function worthOf(challenge: Challenge, findings: Findings) {
  const { name, type, value, initial, minimum = 0, decay, function: curve } = challenge;
  const decays = type === 'dynamic' || curve === 'linear' || curve === 'logarithmic' || (!curve && !!decay);
  const Value = decays ? (initial ?? value) : (value ?? initial);
  if (Value === undefined) findings.note('These have no value, and get the usual 10 points', name);
  if (decays && !decay) findings.note('These are dynamic without a decay, and keep their value', name);
  if (!decays || !decay) return { Value };
  return {
    Value,
    Decay: { Function: curve === 'linear' ? 'linear' : 'parabolic', Rate: decay, Minimum: minimum },
  };
}

function noteLosses({ name, type, attempts, logic, state }: Challenge, findings: Findings) {
  if (attempts)
    findings.note(
      "There is no limit on a task's attempts, only on a team's guesses in a minute",
      `${name} (${attempts})`,
    );
  if (logic === 'team')
    findings.note('One member solves these for the team, where CTFd asked each member', name);
  if (state === 'locked') findings.note('These were locked, and are hidden', name);
  if (!['', 'standard', 'dynamic'].includes(type))
    findings.note("These had a plugin's type, and become plain tasks", `${name} (${type})`);
}

function draftOf(challenge: Challenge, findings: Findings) {
  const { name, category, description, connection_info: connection, attribution, state } = challenge;
  noteLosses(challenge, findings);
  const [first, ...FurtherHints] = challenge.hints
    .filter(({ content }) => content)
    .map(({ title, content, cost = 0 }) => ({ Text: title ? `${title}: ${content}` : content, Cost: cost }));
  const tags = challenge.tags.map(({ value }) => value).filter(Boolean);
  const isTechnique = (tag: string) => techniqueId.safeParse(tag).success;
  for (const tag of tags)
    if (!isTechnique(tag)) findings.note('Tags here are ATT&CK techniques, so these are left out', tag);
  const paragraphs = [
    description,
    connection && `~~~\n${connection}\n~~~`,
    attribution && `By ${attribution}`,
  ];
  return {
    Name: name,
    Category: category,
    Description: paragraphs.filter(Boolean).join('\n\n'),
    Hidden: state !== 'visible',
    Hint: first?.Text,
    HintCost: first?.Cost,
    FurtherHints,
    Tags: tags.filter(isTechnique),
    ...worthOf(challenge, findings),
    ...answersOf(challenge, findings),
  };
}

function noteSharedAnswers(flags: { Name: string; CorrectAnswers: string[] }[], findings: Findings) {
  const owners = new Map<string, string>();
  for (const { Name, CorrectAnswers } of flags)
    for (const answer of CorrectAnswers) {
      const owner = owners.get(answer);
      if (owner)
        findings.note(
          'A submission is tried on every task, so one answer solves both of',
          `${owner} and ${Name}`,
        );
      else owners.set(answer, Name);
    }
}

interface Source {
  name: string;
  challenges: Challenge[];
  /** Of the files that came with them. */
  paths: ReadonlySet<string>;
}

const keyOf = (name: string, category: string) => JSON.stringify([name, category]);

/** `flags` is the event's whole list afterwards. A challenge that it has already, by name and category, is left as it is. */
export function planTasks({ name, challenges, paths }: Source, existing: Flag[], findings: Findings) {
  findings.refuseIfFaulty();
  if (challenges.length === 0) throw refusalOf(name, 'It holds no challenges');
  const present = new Map(existing.map((flag) => [keyOf(flag.Name, flag.Category), flag.FlagId]));
  const labelled = challenges.map((challenge) => {
    const kept = present.get(keyOf(challenge.name, challenge.category));
    if (kept) findings.note('The event has these already, and they stay as they are', challenge.name);
    return { challenge, kept, label: kept ?? newId('flag') };
  });
  const fresh = labelled.filter(({ kept }) => !kept);

  const byId = new Map(labelled.map(({ challenge, label }) => [challenge.id, label]));
  const byName = new Map<string, string | null>(existing.map((flag) => [flag.Name, flag.FlagId]));
  for (const { challenge, label } of fresh)
    byName.set(challenge.name, byName.has(challenge.name) ? null : label);
  const prerequisitesOf = ({ name: own, requirements, placeOf }: Challenge) =>
    requirements.filter(Boolean).flatMap((wanted) => {
      const found = byId.get(wanted) ?? byName.get(wanted);
      if (found === null)
        findings.fault(() => placeOf(['requirements']), `Several challenges are called "${wanted}"`);
      if (found === undefined)
        findings.note('These prerequisites name no challenge, and are left out', `${wanted}, of ${own}`);
      return found ?? [];
    });

  const documents = new Map<string, string>();
  const filesOf = ({ files, placeOf }: Challenge) =>
    files.map((path, index) => {
      if (!paths.has(path))
        findings.fault(() => placeOf(['files', index]), `${path} is not there. Give the whole folder`);
      const ID = documents.get(path) ?? newId('doc');
      documents.set(path, ID);
      return { ID };
    });

  if (existing.length + fresh.length > MAX_FLAGS)
    throw refusalOf(name, `An event can have at most ${MAX_FLAGS} flags`);
  const drafts = fresh.map(({ challenge, label }) => ({
    ...draftOf(challenge, findings),
    FlagId: label,
    Prerequisites: prerequisitesOf(challenge),
    Files: filesOf(challenge),
  }));
  if (documents.size > MAX_FILES) findings.fault(name, `An event can have at most ${MAX_FILES} files`);

  const { data, error } = flagListInput.safeParse({ flags: [...existing, ...drafts] });
  for (const { path, message } of error?.issues ?? []) {
    const [, index, field] = path;
    const challenge = fresh[Number(index) - existing.length]?.challenge;
    findings.fault(() => challenge?.placeOf([ORIGINS[String(field)] ?? 'name']) ?? name, message);
  }
  findings.refuseIfFaulty();
  const flags = data?.flags ?? [];
  noteSharedAnswers(flags, findings);
  return { flags, added: flags.slice(existing.length), documents };
}

export type TaskPlan = ReturnType<typeof planTasks>;
