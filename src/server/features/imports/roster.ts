// Brings the people and teams of a roster file into an event.
import type { OutputOf } from '../../../contract/endpoint.ts';
import { IMPORT_LIMITS, type importRoster as endpoint } from '../../../contract/imports/endpoints.ts';
import { MAX_USERS_AT_ONCE, TOO_MANY_USERS } from '../../../contract/users/endpoints.ts';
import type { Db } from '../../platform/database/database.ts';
import { inMemory } from '../../platform/files/text.ts';
import { readUpload } from '../../platform/files/uploads.ts';
import type { Call } from '../../platform/http/routes.ts';
import type { Services } from '../../platform/services.ts';
import { changeEvent } from '../events/change.ts';
import { findOrInvite, knownPeople, mayInvite, place, whyUnavailable } from '../teams/enrol.ts';
import { insertTeam } from '../teams/membership.ts';
import { withInvitesSent } from '../users/invite.ts';
import { createFindings, refusalOf } from './findings.ts';
import { readRosterFile } from './roster-file.ts';

type Outcome = OutputOf<typeof endpoint>;

export async function importRoster(services: Services, call: Call<typeof endpoint>): Promise<Outcome> {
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
