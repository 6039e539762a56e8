// Brings the people and teams of a roster file into an event.
import type { OutputOf } from '../../../contract/endpoint.ts';
import {
  IMPORT_LIMITS,
  type importRoster as endpoint,
} from '../../../contract/exchange/imports/endpoints.ts';
import type { Reading } from '../../../contract/exchange/imports/table.ts';
import { readRoster, type RosterEntry } from '../../../contract/exercises/events/roster-list.ts';
import { teamName } from '../../../contract/exercises/events/teams.ts';
import { MAX_USERS_AT_ONCE, TOO_MANY_USERS } from '../../../contract/people/users/endpoints.ts';
import { insertTeam } from '../../exercises/model/teams.ts';
import { changeEvent } from '../../exercises/scoring/change.ts';
import type { ExerciseServices } from '../../exercises/services.ts';
import { findOrInvite, knownPeople, mayInvite, place, whyUnavailable } from '../../exercises/teams/enrol.ts';
import { withInvitesSent } from '../../people/users/invite.ts';
import type { Db } from '../../platform/database/database.ts';
import { inMemory } from '../../platform/files/text.ts';
import type { Call } from '../../platform/http/routes.ts';
import { readUpload } from '../../platform/transfers/uploads.ts';
import { createFindings, type Findings, refusalOf } from './findings.ts';
import { checkTable, openTable } from './table-file.ts';

const MAX_BARE_LENGTH = 500_000;

const lengthOf = (source: string | Reading[]) =>
  typeof source === 'string'
    ? source.length
    : source.flatMap((reading) => [...reading()]).reduce((sum, { cells }) => sum + cells.join().length, 0);

const sheetOfPeople = (sheets: Reading[]) => sheets.find((sheet) => readRoster([sheet]).table?.has('email'));

export async function readRosterFile(name: string, bytes: Buffer, findings: Findings) {
  const source = await openTable(name, bytes, findings, sheetOfPeople);
  const { table, lines } = readRoster(source);
  if (table) checkTable(name, table, findings);
  else if (lengthOf(source) > MAX_BARE_LENGTH)
    throw refusalOf(
      name,
      'A file this large needs a row of headings: Email, and Name and Team if it has them',
    );
  else findings.note('There is no Email heading, so a name is read before each address, and a team after it');

  const people = new Map<string, RosterEntry & { place: string; line: number }>();
  const teams = new Map<string, string>();
  for (const { line, fault, rejected, people: listed, team: given } of lines()) {
    const at = (column: 'email' | 'team') => `${name}:${line}: ${table?.headingOf(column) ?? column}`;
    if (fault) {
      findings.fault(`${name}:${line}`, fault);
      continue;
    }
    for (const each of rejected)
      findings.fault(at('email'), `"${each.slice(0, 100)}" is not an email address`);
    const { data: spelled, error } = teamName.optional().safeParse(given);
    if (error) findings.fault(at('team'), error.issues[0]?.message ?? error.message);
    if (spelled && !teams.has(spelled.toLowerCase())) teams.set(spelled.toLowerCase(), spelled);
    const team = spelled && teams.get(spelled.toLowerCase());
    for (const person of listed) {
      const earlier = people.get(person.email);
      if (!earlier) people.set(person.email, { ...person, team, line, place: at('email') });
      else if (earlier.team === team) findings.note('Listed more than once, and added once', person.email);
      else
        findings.fault(
          at('team'),
          `${person.email} is on ${earlier.team ?? 'no team'} in line ${earlier.line}`,
        );
    }
  }
  findings.refuseIfFaulty();
  if (people.size + teams.size === 0) throw refusalOf(name, 'It lists nobody');
  return { people: [...people.values()], teams: [...teams.values()] };
}

type Outcome = OutputOf<typeof endpoint>;

export async function importRoster(
  services: ExerciseServices,
  call: Call<typeof endpoint>,
): Promise<Outcome> {
  const { actor, event, input, request } = call;
  const findings = createFindings();
  const { people, teams } = await readUpload(request, async (content, _fields, name) => {
    const roster = await readRosterFile(name, await inMemory(content, IMPORT_LIMITS.tableBytes), findings);
    if (roster.people.length > MAX_USERS_AT_ONCE) throw refusalOf(name, TOO_MANY_USERS);
    return roster;
  });

  async function plan(db: Db) {
    const known = await knownPeople(db, actor, people);
    const present = await db
      .selectFrom('teams')
      .leftJoin('teamMembers', 'teamMembers.teamId', 'teams.id')
      .select(['name', 'nameKey', 'userId'])
      .where('teams.eventId', '=', event.id)
      .execute();
    const teamOf = new Map(present.map((team) => [team.userId, team]));
    const keys = new Set(present.map(({ nameKey }) => nameKey));
    const People = people.map(({ email, name, team, place: at }): Outcome['People'][number] => {
      const person = known.get(email);
      const current = person && teamOf.get(person.id);
      if (!person && !mayInvite(services, actor)) findings.fault(at, whyUnavailable(services, actor));
      if (current && current.nameKey !== (team?.toLowerCase() ?? email))
        findings.fault(at, `${email} is already on the team ${current.name}`);
      return { Email: email, Name: name, Team: team, Action: current ? 'keep' : person ? 'add' : 'invite' };
    });
    findings.refuseIfFaulty();
    return {
      People,
      NewTeams: teams.filter((name) => !keys.has(name.toLowerCase())),
      Warnings: findings.warnings(),
    };
  }
  if (input.DryRun) return { ...(await plan(services.db)), invites: [] };

  const outcome = await changeEvent(services, event.id, async (tx) => {
    const planned = await plan(tx);
    for (const name of planned.NewTeams) await insertTeam(tx, event.id, name);
    const { byEmail, invites } = await findOrInvite(services, tx, actor, people);
    for (const { email, team, place: at } of people) {
      const person = byEmail.get(email);
      const reason = person ? await place(tx, event.id, person, team) : whyUnavailable(services, actor);
      if (reason) findings.fault(at, reason);
    }
    findings.refuseIfFaulty();
    return { ...planned, invites };
  });
  return withInvitesSent(services, actor, outcome);
}
