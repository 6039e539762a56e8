// Imports challenges, as a new event or into one. All is read and checked first, and then stored in one transaction.
import { rm } from 'node:fs/promises';
import type { FastifyRequest } from 'fastify';
import { safeFileName } from '../../../contract/documents/file-names.ts';
import { DEFAULT_CLEANUP_DELAY } from '../../../contract/events/entities.ts';
import type * as api from '../../../contract/imports/endpoints.ts';
import { MAX_USERS_AT_ONCE } from '../../../contract/users/endpoints.ts';
import { managesEvent } from '../../access/event-access.ts';
import type { Tx } from '../../platform/database/database.ts';
import { maxUploadBytes, readUpload } from '../../platform/files/uploads.ts';
import type { Call } from '../../platform/http/routes.ts';
import { newId } from '../../platform/ids.ts';
import type { Services } from '../../platform/services.ts';
import { assertDocumentsFit } from '../captures/storage.ts';
import { announceEvent, changeEvent } from '../events/change.ts';
import { createFlagList, readFlags, saveFlags } from '../flags/lists.ts';
import { findOrInvite, knownPeople, mayInvite } from '../teams/enrol.ts';
import { withInvitesSent } from '../users/invite.ts';
import { planTasks, type TaskPlan } from './challenges/tasks.ts';
import { settingsIn, teamsIn } from './ctfd/event.ts';
import { historyIn } from './ctfd/history.ts';
import { storePast } from './ctfd/store.ts';
import { createFindings, type Findings, refusalOf } from './findings.ts';
import { filesIn, readSource, type Source, type Upload } from './source.ts';
import { shortened } from './values.ts';

const HOUR_MS = 3_600_000;

/** An archive is read twice and may be large, so it waits on the disk while `work` runs. */
async function withUpload<T>(
  { files, config, db }: Services,
  request: FastifyRequest,
  work: (upload: Upload) => Promise<T>,
) {
  const { id, name } = await readUpload(request, async (content, _fields, fileName) => ({
    ...(await files.save(content, maxUploadBytes(config))),
    name: fileName,
  }));
  try {
    return await work({ name, content: files.pathOf(id) });
  } finally {
    await db.deleteFrom('storedFiles').where('id', '=', id).execute();
    await rm(files.pathOf(id), { force: true });
  }
}

/** Saves the tasks' files, and gives what stores the tasks. Files of an import that fails are collected later. */
async function prepareTasks(
  { files, config, secrets }: Services,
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
  return async (tx: Tx, ownerId: string, version?: number) => {
    // Only its task opens such a file to participants, so that of a hidden or locked task stays shut.
    const rows = saved.map(
      (file) => ({ ...file, name: file.fileName, ownerId, kind: 'file', access: 'admin' }) as const,
    );
    if (rows.length > 0) {
      await tx.insertInto('documents').values(rows).execute();
      await assertDocumentsFit(tx, ownerId);
    }
    return (await saveFlags(tx, secrets, ownerId, { flags: plan.flags, version })).Flags;
  };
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

export const importTasks = (services: Services, { event, input, request }: Call<typeof api.importTasks>) =>
  withUpload(services, request, async (upload) => {
    const findings = createFindings();
    const source = await readSource(upload, findings);
    const { Flags, FlagsVersion } = await readFlags(services.db, services.secrets, event.id);
    const plan = planTasks(source, Flags, findings);
    if (source.tables)
      findings.note('Only the challenges are added. For its teams and history, import it as a new event');
    if (!input.DryRun && plan.added.length > 0) {
      const storeTasks = await prepareTasks(services, upload, source, plan);
      await changeEvent(services, event.id, (tx) => storeTasks(tx, event.id, FlagsVersion));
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

export const importEvent = (services: Services, { actor, input, request }: Call<typeof api.importEvent>) =>
  withUpload(services, request, async (upload) => {
    const findings = createFindings();
    const source = await readSource(upload, findings);
    const { tasks, settings, past } = planEvent(source, services.now(), findings);
    const name =
      input.Name ??
      (settings.name || shortened(upload.name.replace(/(\.tar)?\.\w+$/, ''), 100) || 'Imported event');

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

    const id = newId('evt');
    const { organisationId } = actor;
    const storeTasks = await prepareTasks(services, upload, source, tasks);
    const invites = await services.db.transaction().execute(async (tx) => {
      const event = { ...settings, id, organisationId, name, cleanupDelayDays: DEFAULT_CLEANUP_DELAY };
      await tx.insertInto('events').values(event).execute();
      await createFlagList(tx, { id, eventId: id });
      const flags = await storeTasks(tx, id);
      const people = inviting
        ? await findOrInvite(services, tx, actor, players)
        : { byEmail: known, invites: [] };
      for (const { email } of inviting ? strangers : [])
        if (!people.byEmail.has(email))
          findings.note('These players have an account in another organisation, and are left out', email);
      if (past) await storePast(tx, services.secrets, id, { ...past, flags, accounts: people.byEmail });
      return people.invites;
    });
    announceEvent(services, id, (listener) => managesEvent(listener, actor));
    return withInvitesSent(services, actor, { ...outcome(), EventId: id, invites });
  });
