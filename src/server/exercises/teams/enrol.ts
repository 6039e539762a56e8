// How a manager brings people into an event: one at a time, as a team, or a pasted list.
import { ApiError } from '../../../contract/errors.ts';
import { readRosterList, type RosterEntry } from '../../../contract/exercises/events/roster-list.ts';
import * as api from '../../../contract/exercises/events/teams.ts';
import {
  MAX_USERS_AT_ONCE,
  NOBODY_CHOSEN,
  TOO_MANY_USERS,
} from '../../../contract/people/users/endpoints.ts';
import { inviteAccounts } from '../../people/auth/invitations.ts';
import { hasParentPlatform } from '../../people/auth/parent-platform.ts';
import { INVITATIONS, withInvitesSent } from '../../people/users/invite.ts';
import { type Actor, hasUsers } from '../../platform/access/policy.ts';
import { anyOf, type Db, type Tx } from '../../platform/database/database.ts';
import { containing } from '../../platform/database/paging.ts';
import type { Call } from '../../platform/http/routes.ts';
import { findTeam, insertTeam, join, type Person, teamNamed, teamOfUser } from '../model/teams.ts';
import { changeEvent } from '../scoring/change.ts';
import type { ExerciseServices, Handler } from '../services.ts';

const SUGGESTIONS = 8;

const membersOf = (db: Db, { organisationId }: Actor) =>
  db
    .selectFrom('users')
    .innerJoin('memberships', 'memberships.userId', 'users.id')
    .select(['users.id', 'email', 'name'])
    .where('organisationId', '=', organisationId);

export const mayInvite = ({ config }: ExerciseServices, actor: Actor) =>
  hasUsers(actor) && !hasParentPlatform(config);

/** Those who are members of the organisation already, by address. */
export async function knownPeople(db: Db, actor: Actor, wanted: RosterEntry[]) {
  const known = await membersOf(db, actor)
    .where('email', '=', anyOf(wanted.map(({ email }) => email)))
    .execute();
  return new Map<string, Person>(known.map((person) => [person.email, person]));
}

/** Finds people by address, inviting those without an account. One who cannot be had is missing from `byEmail`. */
export async function findOrInvite(services: ExerciseServices, tx: Tx, actor: Actor, wanted: RosterEntry[]) {
  const byEmail = await knownPeople(tx, actor, wanted);
  const people = wanted.filter(({ email }) => !byEmail.has(email));
  if (people.length === 0 || !mayInvite(services, actor)) return { byEmail, invites: [] };

  const { organisationId } = actor;
  await services.limiter.spend(INVITATIONS, organisationId, people.length);
  const { invites } = await inviteAccounts(services, tx, { people, organisationId });
  for (const { userId, email } of invites) byEmail.set(email, { id: userId, email });
  return { byEmail, invites };
}

export const whyUnavailable = (services: ExerciseServices, actor: Actor) =>
  mayInvite(services, actor)
    ? 'This address has an account in another organisation'
    : 'This address is not a user of this organisation';

async function personNamed(
  services: ExerciseServices,
  tx: Tx,
  { actor, input }: Call<typeof api.addParticipant>,
) {
  if (input.userId) {
    const person = await membersOf(tx, actor)
      .where('users.id', '=', input.userId)
      .executeTakeFirstOrThrow(() => new ApiError('not_found', 'could not find user'));
    return { person, invites: [] };
  }
  if (!input.email) throw ApiError.onField('email', 'Enter a valid email address');
  const { byEmail, invites } = await findOrInvite(services, tx, actor, [{ email: input.email }]);
  const person = byEmail.get(input.email);
  if (!person) throw ApiError.onField('email', whyUnavailable(services, actor), 'conflict');
  return { person, invites };
}

export const addParticipant: Handler<typeof api.addParticipant> = async (services, call) => {
  const { actor, event, input } = call;
  const added = await changeEvent(services, event.id, async (tx) => {
    const team = input.teamId ? await findTeam(tx, event.id, input.teamId) : undefined;
    const { person, invites } = await personNamed(services, tx, call);
    return { TeamId: (await join(tx, event.id, person, team)).id, UserId: person.id, invites };
  });
  return withInvitesSent(services, actor, added);
};

/** Gives the reason if the person could not be placed. */
export async function place(tx: Tx, eventId: string, person: Person, teamName: string | undefined) {
  const current = await teamOfUser(tx, eventId, person.id);
  if (current) {
    const same = current.nameKey === (teamName?.toLowerCase() ?? person.email);
    return same ? undefined : `Already on the team ${current.name}`;
  }
  const name = teamName ?? person.email;
  await join(
    tx,
    eventId,
    person,
    (await teamNamed(tx, eventId, name)) ?? (await insertTeam(tx, eventId, name)),
  );
  return undefined;
}

export const addTeam: Handler<typeof api.addTeam> = async (services, { actor, event, input }) => {
  const people = [...new Set(input.emails)].map((email) => ({ email }));
  const added = await changeEvent(services, event.id, async (tx) => {
    const team = await insertTeam(tx, event.id, input.name);
    const { byEmail, invites } = await findOrInvite(services, tx, actor, people);
    for (const { email } of people) {
      const person = byEmail.get(email);
      const reason = person ? await place(tx, event.id, person, input.name) : whyUnavailable(services, actor);
      if (reason) throw ApiError.onField('emails', `${email}: ${reason}`, 'conflict');
    }
    return { TeamId: team.id, invites };
  });
  return withInvitesSent(services, actor, added);
};

export const importParticipants: Handler<typeof api.importParticipants> = async (
  services,
  { actor, event, input },
) => {
  const { entries, rejected } = readRosterList(input.list);
  if (entries.length + rejected.length === 0) throw ApiError.onField('list', NOBODY_CHOSEN);
  if (entries.length > MAX_USERS_AT_ONCE) throw ApiError.onField('list', TOO_MANY_USERS);

  const Skipped = rejected.map((Entry) => ({ Entry, Reason: 'Not an email address' }));
  const sound = entries.flatMap((entry) => {
    const { data: team, error } = api.teamName.optional().safeParse(entry.team);
    if (error) Skipped.push({ Entry: entry.email, Reason: error.issues[0]?.message ?? error.message });
    return error ? [] : [{ ...entry, team }];
  });

  const outcome = await changeEvent(services, event.id, async (tx) => {
    const { byEmail, invites } = await findOrInvite(services, tx, actor, sound);
    let Added = 0;
    for (const { email, team } of sound) {
      const person = byEmail.get(email);
      const Reason = person ? await place(tx, event.id, person, team) : whyUnavailable(services, actor);
      if (Reason) Skipped.push({ Entry: email, Reason });
      else Added += 1;
    }
    return { Added, invites, Skipped };
  });
  return withInvitesSent(services, actor, outcome);
};

export const suggestParticipants: Handler<typeof api.suggestParticipants> = async (
  { db },
  { actor, event, input },
) => {
  const starting = containing(input.search).slice(1);
  const rows = await membersOf(db, actor)
    .where((user) => user.or([user('email', 'ilike', starting), user('name', 'ilike', starting)]))
    .where(
      'users.id',
      'not in',
      db.selectFrom('teamMembers').select('userId').where('eventId', '=', event.id),
    )
    .orderBy('email')
    .limit(SUGGESTIONS)
    .execute();
  return { Users: rows.map(({ id, email, name }) => ({ UserId: id, Email: email, Name: name })) };
};
