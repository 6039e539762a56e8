// Imports challenges, as a new event or into one. All is read and checked first, and then stored in one transaction.
import type { FastifyRequest } from 'fastify';
import type * as api from '../../../contract/exchange/imports/endpoints.ts';
import { DEFAULT_CLEANUP_DELAY } from '../../../contract/exercises/events/entities.ts';
import { MAX_USERS_AT_ONCE } from '../../../contract/people/users/endpoints.ts';
import { safeFileName } from '../../../contract/ranges/documents/file-names.ts';
import { HOUR_MS } from '../../../contract/units.ts';
import { writeExercise } from '../../exercises/model/exercise.ts';
import { readFlags, saveFlags } from '../../exercises/model/flags.ts';
import { announceEvent, changeEvent } from '../../exercises/scoring/change.ts';
import type { ExerciseServices } from '../../exercises/services.ts';
import { findOrInvite, knownPeople, mayInvite } from '../../exercises/teams/enrol.ts';
import { withInvitesSent } from '../../people/users/invite.ts';
import { managesEvent } from '../../platform/access/event-access.ts';
import type { Call } from '../../platform/http/routes.ts';
import { maxUploadBytes, withScratchUpload } from '../../platform/transfers/uploads.ts';
import { type NewDocument, putDocuments } from '../../ranges/documents/readmes.ts';
import { planTasks, type TaskPlan } from './challenges/tasks.ts';
import { settingsIn, teamsIn } from './ctfd/event.ts';
import { historyIn } from './ctfd/history.ts';
import { storePast } from './ctfd/store.ts';
import { createFindings, type Findings, refusalOf } from './findings.ts';
import { filesIn, readSource, type Source, type Upload } from './source.ts';
import { cleanedTo } from './values.ts';

/** An archive is read twice and may be large, so it waits on the disk while `work` runs. */
const withUpload = <T>(
  services: ExerciseServices,
  request: FastifyRequest,
  work: (upload: Upload) => Promise<T>,
) =>
  withScratchUpload(
    services,
    request,
    { maxBytes: maxUploadBytes(services.config), limitMs: HOUR_MS },
    ({ name, path }) => work({ name, content: path }),
  );

/** Saves the tasks' files, and gives them as documents. Files of an import that fails are collected later. */
async function storeTaskFiles(
  { files, config }: ExerciseServices,
  upload: Upload,
  { root }: Source,
  plan: TaskPlan,
) {
  const saved: { id: string; fileId: string; fileName: string }[] = [];
  for await (const { path, content } of plan.documents.size > 0 ? filesIn(upload) : []) {
    const id = path.startsWith(root) && plan.documents.get(path.slice(root.length));
    if (id)
      saved.push({
        id,
        fileName: safeFileName(path),
        fileId: (await files.save(content, maxUploadBytes(config))).id,
      });
  }
  // Only its task opens such a file to participants, so that of a hidden or locked task stays shut.
  return saved.map((file): NewDocument => ({ ...file, name: file.fileName, kind: 'file', access: 'admin' }));
}

const previewOf = ({ format }: Source, { added }: TaskPlan, findings: Findings): api.TasksPreview => ({
  Format: format,
  Tasks: added.map(({ Name, Category, Value, Hidden, CorrectAnswers, Hint, FurtherHints, Files }) => ({
    Name,
    Category,
    Value,
    Hidden,
    AnswerCount: CorrectAnswers.length,
    HintCount: FurtherHints.length + (Hint ? 1 : 0),
    FileCount: Files.length,
  })),
  Warnings: findings.warnings(),
});

export const importTasks = (
  services: ExerciseServices,
  { event, input, request }: Call<typeof api.importTasks>,
) =>
  withUpload(services, request, async (upload) => {
    const findings = createFindings();
    const source = await readSource(upload, findings);
    const { Flags, FlagsVersion } = await readFlags(services.db, services.secrets, event.id);
    const plan = planTasks(source, Flags, findings);
    if (source.tables)
      findings.note('Only the challenges are added. For its teams and history, import it as a new event');
    if (!input.DryRun && plan.added.length > 0) {
      const documents = await storeTaskFiles(services, upload, source, plan);
      await changeEvent(services, event.id, async (tx) => {
        await putDocuments(tx, event.id, documents);
        await saveFlags(tx, services.secrets, event.id, { flags: plan.flags, version: FlagsVersion });
      });
    }
    return previewOf(source, plan, findings);
  });

/** All that can be known of a new event without the database. */
export function planEvent(source: Source, now: Date, findings: Findings) {
  const { tables } = source;
  const tasks = planTasks(source, [], findings);
  if (!tables) {
    findings.note('The event starts in a day and lasts four hours, until you change that in its settings');
    const [startsAt, endsAt] = [
      new Date(now.getTime() + 24 * HOUR_MS),
      new Date(now.getTime() + 28 * HOUR_MS),
    ];
    return { tasks, settings: { name: '', description: '', startsAt, endsAt } };
  }
  const entrants = teamsIn(tables, findings);
  const past = { entrants, history: historyIn(tables, entrants, findings) };
  return { tasks, past, settings: settingsIn(tables, now, findings) };
}

export const importEvent = (
  services: ExerciseServices,
  { actor, input, request }: Call<typeof api.importEvent>,
) =>
  withUpload(services, request, async (upload) => {
    const findings = createFindings();
    const source = await readSource(upload, findings);
    const { tasks, settings, past } = planEvent(source, services.now(), findings);
    const name =
      input.Name ??
      (settings.name || cleanedTo(upload.name.replace(/(\.tar)?\.\w+$/, ''), 100) || 'Imported event');

    const players = past?.entrants.players ?? [];
    const known = await knownPeople(services.db, actor, players);
    const strangers = players.filter(({ email }) => !known.has(email));
    const inviting = input.Invite && mayInvite(services, actor);
    if (inviting && strangers.length > MAX_USERS_AT_ONCE)
      throw refusalOf('db/users.json', `At most ${MAX_USERS_AT_ONCE} people can be invited at a time`);
    for (const { email } of inviting ? [] : strangers)
      findings.note(
        'These players have no account here, and are not invited. Their teams keep their points',
        email,
      );

    const outcome = () => ({
      ...previewOf(source, tasks, findings),
      Name: name,
      TeamCount: past?.entrants.teams.length ?? 0,
      PlayerCount: players.length,
      SolveCount: past?.history.solves.length ?? 0,
    });
    if (input.DryRun) return { ...outcome(), invites: [] };

    const { organisationId } = actor;
    const documents = await storeTaskFiles(services, upload, source, tasks);
    const { EventId, invites } = await services.db.transaction().execute(async (tx) => {
      const row = { ...settings, organisationId, name, cleanupDelayDays: DEFAULT_CLEANUP_DELAY };
      const id = await writeExercise(tx, services.secrets, {
        kind: 'event',
        row,
        contents: { documents, flags: tasks.flags },
      });
      const { Flags: flags } = await readFlags(tx, services.secrets, id);
      const people = inviting
        ? await findOrInvite(services, tx, actor, players)
        : { byEmail: known, invites: [] };
      for (const { email } of inviting ? strangers : [])
        if (!people.byEmail.has(email))
          findings.note('These players have an account in another organisation, and are left out', email);
      if (past) await storePast(tx, services.secrets, id, { ...past, flags, accounts: people.byEmail });
      return { EventId: id, invites: people.invites };
    });
    announceEvent(services, EventId, (listener) => managesEvent(listener, actor));
    return withInvitesSent(services, actor, { ...outcome(), EventId, invites });
  });
