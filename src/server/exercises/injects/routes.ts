import { sql } from 'kysely';
import { ApiError } from '../../../contract/errors.ts';
import * as api from '../../../contract/exercises/injects/endpoints.ts';
import type { RunStatus } from '../../../contract/exercises/injects/entities.ts';
import { timeOfMinute } from '../../../contract/exercises/injects/timing.ts';
import { containing, pageOf } from '../../platform/database/paging.ts';
import type { EventRow } from '../../platform/database/tables/events.ts';
import type { Feature } from '../../platform/http/routes.ts';
import { assertPlaybooksKnown, openAction, readInjects, saveInjects } from '../model/injects.ts';
import { changeScenario } from '../model/scenarios.ts';
import { type ExerciseServices, handle, type Handler } from '../services.ts';
import { siteOf } from '../team-ranges/site.ts';
import { announcementsChanged, findInject, fire, injectsChanged, whyNotNow } from './fire.ts';
import { keepInjects, selectRuns, statusAt } from './runs.ts';

const getEventInjects: Handler<typeof api.getEventInjects> = async ({ db, secrets, now }, { event }) => {
  const list = await readInjects(db, secrets, event.id);
  const counts = await selectRuns(db)
    .select(['injects.id', statusAt(now()).as('status'), sql<number>`count(*)::int`.as('count')])
    .where('listId', '=', event.id)
    .groupBy(sql`1, 2`)
    .execute();

  const Injects = list.Injects.map((inject) => {
    const { InjectId, Minute, FiredAt, Action } = inject;
    const teams = (status: RunStatus) =>
      counts.find((row) => row.id === InjectId && row.status === status)?.count ?? 0;
    const due =
      Minute === undefined || FiredAt
        ? Infinity
        : timeOfMinute(event.startsAt.getTime(), event.pauses, Minute);
    return {
      ...inject,
      DueAt: due < Infinity ? due : undefined,
      Teams:
        FiredAt && Action
          ? {
              waiting: teams('waiting'),
              running: teams('running'),
              done: teams('done'),
              failed: teams('failed'),
            }
          : undefined,
    };
  });
  return { ...list, Injects };
};

const updateEventInjects: Handler<typeof api.updateEventInjects> = async (services, { event, input }) => {
  await assertPlaybooksKnown(services.db, event.organisationId, input.injects);
  const list = await services.db
    .transaction()
    .execute((tx) => saveInjects(tx, services.secrets, event.id, input));
  injectsChanged(services, event);
  await announcementsChanged(services, event.id);
  return list;
};

function assertUnderWay({ now }: ExerciseServices, event: EventRow) {
  const refusal = whyNotNow(event, now());
  if (refusal) throw new ApiError('wrong_state', refusal);
}

const fireInject: Handler<typeof api.fireInject> = async (services, { event, input }) => {
  const { id } = await findInject(services.db, event.id, input.injectId);
  assertUnderWay(services, event);
  await fire(services, event, id);
};

const retryInject: Handler<typeof api.retryInject> = async (services, { event, input }) => {
  const { id: injectId } = await findInject(services.db, event.id, input.injectId);
  assertUnderWay(services, event);
  await services.db
    .updateTable('injectRuns')
    .set({ status: 'waiting', reason: '', output: '' })
    .where((run) => run.and({ injectId, status: 'failed' }))
    .execute();
  injectsChanged(services, event);
};

const listInjectRuns: Handler<typeof api.listInjectRuns> = async (services, { event, input }) => {
  const { db, secrets } = services;
  const { id, sealedAction } = await findInject(db, event.id, input.injectId);
  const status = statusAt(services.now());
  const runs = selectRuns(db)
    .select([
      'teams.id',
      'teams.name',
      status.as('status'),
      'run.status as stored',
      'reason',
      'output',
      'changedAt',
    ])
    .where('injects.id', '=', id)
    .where('teams.name', 'ilike', containing(input.search))
    .orderBy(sql`array_position(array['failed', 'waiting', 'running', 'done'], ${status})`)
    .orderBy('nameKey');
  const { rows, pagination } = await pageOf(runs, input);

  async function reasonFor(row: (typeof rows)[number]) {
    if (row.status === 'failed' && row.stored === 'running') return 'The system was deleted';
    if (row.status !== 'waiting' || !sealedAction) return row.reason;
    const site = await siteOf(services, row.id, openAction(secrets, sealedAction).System);
    return 'obstacle' in site ? site.obstacle : row.stored === 'waiting' ? row.reason : '';
  }
  const Runs = rows.map(async (row) => ({
    TeamId: row.id,
    TeamName: row.name,
    Status: row.status,
    Reason: (await reasonFor(row)) ?? '',
    Output: (row.status === row.stored && row.output) || '',
    Time: row.changedAt?.getTime(),
  }));
  return { Runs: await Promise.all(Runs), pagination };
};

const listAnnouncements: Handler<typeof api.listAnnouncements> = async ({ db, secrets }, { event }) => {
  const { Injects } = await readInjects(db, secrets, event.id);
  const Announcements = Injects.flatMap(({ InjectId, Name, Announcement: Text, FiredAt: Time }) =>
    Text && Time ? [{ InjectId, Name, Text, Time }] : [],
  );
  return { Announcements: Announcements.toReversed().sort((a, b) => b.Time - a.Time) };
};

export const injects: Feature<ExerciseServices> = {
  background: keepInjects,
  routes: [
    handle(api.getEventInjects, getEventInjects),
    handle(api.updateEventInjects, updateEventInjects),
    handle(api.fireInject, fireInject),
    handle(api.retryInject, retryInject),
    handle(api.listInjectRuns, listInjectRuns),
    handle(api.listAnnouncements, listAnnouncements),
    handle(api.getScenarioInjects, ({ db, secrets }, { input }) => readInjects(db, secrets, input.id)),

    handle(api.updateScenarioInjects, (services, { input }) =>
      changeScenario(services, input.id, async (tx, { organisationId }) => {
        await assertPlaybooksKnown(tx, organisationId, input.injects);
        return saveInjects(tx, services.secrets, input.id, input);
      }),
    ),
  ],
};
