import { z } from 'zod';
import * as api from '../../contract/exercises/events/endpoints.ts';
import { addTeam } from '../../contract/exercises/events/teams.ts';
import { getScores } from '../../contract/exercises/scoring/endpoints.ts';
import { HOUR_MS } from '../../contract/units.ts';
import { allPages, clientCommand, type Output, passwordLines, report, timeOf } from '../client-command.ts';
import { commandGroup, listing, removing } from '../collections.ts';
import { CommandError } from '../exit-codes.ts';
import { eventsOf, findEvent, findScenario, findTemplate } from '../named.ts';
import { openRemote } from '../remote.ts';
import { eventRangesCommand } from './event-ranges.ts';

/** Only ISO 8601: `01/02/2027` would be a different day to different people. `Date` takes 31 February. */
function instantOf(text: string) {
  const day = /^(.{10})[T ]\d\d:\d\d/.exec(text)?.[1];
  const time = z.iso.date().safeParse(day).success ? Date.parse(text.replace(' ', 'T')) : NaN;
  if (Number.isNaN(time))
    throw new CommandError('badInput', `${text} is not a time such as 2027-03-01T09:00.`);
  return time;
}

const ls = listing(
  clientCommand('ls', "list the organisation's events", 'events ls --old').option(
    '--old',
    'also those that ended long ago',
  ),
  {
    key: 'Events',
    read: eventsOf,
    columns: {
      name: (event) => event.Name,
      start: (event) => timeOf(event.StartTime),
      end: (event) => (event.Paused ? 'paused' : timeOf(event.EndTime)),
      id: (event) => event.EventId,
    },
    empty: 'There are no events yet. Make one with `tiltyard events create NAME`.',
  },
);

interface CreateFlags extends Output {
  start?: number;
  end?: number;
  description?: string;
  scenario?: string;
  template?: string;
  clone?: string;
}

const create = clientCommand(
  'create',
  'create an event',
  'events create "Friday drill" --scenario "Low Tide"',
  'events create Finals --clone Qualifiers --start 2027-03-01T09:00 --end 2027-03-01T17:00',
)
  .argument('<name>', "the event's name")
  .option('--start <time>', "ISO 8601, in this machine's zone unless it has one; by default now", instantOf)
  .option('--end <time>', 'by default four hours after the start', instantOf)
  .option('--description <text>', 'for its card')
  .option('--scenario <scenario>', 'take the range, brief and tasks of this scenario')
  .option('--template <template>', "the template of the teams' ranges")
  .option('--clone <event>', 'copy this event, without its teams')
  .action(async (name: string, { start = Date.now(), end = start + 4 * HOUR_MS, ...flags }: CreateFlags) => {
    const remote = openRemote();
    const templateId = flags.template && (await findTemplate(remote, flags.template)).id;
    const created = await remote.call(api.createEvent, {
      name,
      description: flags.description,
      start: new Date(start).toISOString(),
      end: new Date(end).toISOString(),
      scenarioId: flags.scenario && (await findScenario(remote, flags.scenario)).ScenarioId,
      cloneEventId: flags.clone && (await findEvent(remote, flags.clone)).EventId,
    });
    if (templateId) await remote.call(api.updateEvent, { eventId: created.EventId, templateId });
    report(flags, created, `Created ${name}: ${remote.url}/events/a/${created.EventId}`);
  });

const team = clientCommand(
  'add-team',
  'add a team, and invite those of its members who are new',
  'events add-team Finals Blue ada@example.org',
)
  .argument('<event>', 'its name or id')
  .argument('<name>', "the team's name")
  .argument('[emails...]', "its members' addresses")
  .action(async (wanted: string, name: string, emails: string[], flags: Output) => {
    const remote = openRemote();
    const { EventId: eventId } = await findEvent(remote, wanted);
    const added = await remote.call(addTeam, { eventId, name, emails });
    report(flags, added, [`Added ${name}.`, ...passwordLines(added.invites)].join('\n'));
  });

const scores = listing(
  clientCommand('scores', "print an event's standings", 'events scores Finals').argument(
    '<event>',
    'its name or id',
  ),
  {
    key: 'Scores',
    async read(remote, _flags, [wanted = '']) {
      const { EventId: eventId } = await findEvent(remote, wanted);
      return allPages(
        (paging) => remote.call(getScores, { eventId, ...paging }),
        (reply) => reply.Scores,
      );
    },
    columns: {
      rank: (each) => each.Rank ?? 'hidden',
      team: (each) => each.Name,
      points: (each) => each.Points,
    },
    empty: 'It has no teams.',
  },
);

const rm = removing(clientCommand('rm', 'delete an event that has not ended', 'events rm "Friday drill"'), {
  noun: 'event',
  key: 'EventId',
  along: 'its teams, their ranges and their scores',
  find: (remote, wanted) => findEvent(remote, wanted).then(({ EventId, Name }) => [EventId, Name]),
  remove: ({ call }, eventId) => call(api.deleteEvent, { eventId }),
});

export const eventsCommand = commandGroup('events', 'create and run events', [
  ls,
  create,
  team,
  eventRangesCommand,
  scores,
  rm,
]);
