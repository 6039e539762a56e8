import type { FastifyReply } from 'fastify';
import { ApiError } from '../../../contract/errors.ts';
import type { joinEvent, previewJoin } from '../../../contract/events/joining.ts';
import { scoresPrivately } from '../../access/event-access.ts';
import { hasUsers } from '../../access/policy.ts';
import type { Db, Tx } from '../../platform/database/database.ts';
import type { EventRow } from '../../platform/database/tables/events.ts';
import type { Call } from '../../platform/http/routes.ts';
import type { RateLimit } from '../../platform/rate-limits.ts';
import type { Services } from '../../platform/services.ts';
import { createAccount } from '../auth/accounts.ts';
import { hasParentPlatform } from '../auth/parent-platform.ts';
import { hashPassword } from '../auth/password-hash.ts';
import { welcome } from '../auth/welcome.ts';
import { changeEvent } from '../events/change.ts';
import { scheduleOf } from '../events/present.ts';
import { insertTeam, join, teamNamed, teamOfUser } from '../teams/membership.ts';
import { holdsAddress } from '../teams/roster.ts';
import { peopleChanged } from '../users/members.ts';
import { hashJoinCode } from './codes.ts';

/** By code: a whole class comes from one address, and a new code must undo what one student has used up. */
export const NEW_ACCOUNTS: RateLimit = { what: 'new accounts for this link', count: 1000, seconds: 3600 };

async function eventWithCode(db: Db, code: string, now: Date) {
  const event = await db
    .selectFrom('events')
    .selectAll()
    .where('joinCodeHash', '=', hashJoinCode(code))
    .executeTakeFirst();
  if (!event)
    throw ApiError.onField('code', 'This code is not valid. Ask your instructor for a new one.', 'not_found');
  if (now > event.closesAt) throw ApiError.onField('code', 'Event has ended.', 'wrong_state');
  return event;
}

async function takesNewcomers({ db, config }: Services, { organisationId }: EventRow) {
  const organisation = await db
    .selectFrom('organisations')
    .select('product')
    .where('id', '=', organisationId)
    .executeTakeFirstOrThrow();
  return hasUsers(organisation) && !hasParentPlatform(config);
}

export async function preview(services: Services, { actor, input }: Call<typeof previewJoin>) {
  const event = await eventWithCode(services.db, input.code, services.now());
  const contest = await services.contests.get(event.id);
  const teams = scoresPrivately(event) ? [] : [...(contest?.teams.values() ?? [])];
  return {
    EventName: event.name,
    Description: event.description,
    ...scheduleOf(event),
    TeamSizeLimit: event.teamSizeLimit,
    OpenTeams: teams
      .filter(({ Name, Members }) => !holdsAddress(Name) && Members.length < event.teamSizeLimit)
      .map(({ Name }) => Name),
    SignedInAs: actor?.email,
    JoinedEventId: actor && contest?.teamOfUser.has(actor.userId) ? event.id : undefined,
    CanCreateAccount: await takesNewcomers(services, event),
  };
}

async function teamWithRoom(tx: Tx, event: EventRow, name: string) {
  // Such names are for individuals, whose teams nobody may join or take beforehand.
  if (holdsAddress(name)) throw ApiError.onField('teamName', 'A team name cannot hold an email address');
  const team = await teamNamed(tx, event.id, name);
  if (!team) return insertTeam(tx, event.id, name);
  const members = await tx.selectFrom('teamMembers').select('userId').where('teamId', '=', team.id).execute();
  if (members.length >= event.teamSizeLimit)
    throw ApiError.onField('teamName', `${team.name} is full`, 'conflict');
  return team;
}

/** Does what is slow now, and gives what makes or finds the person once the event is locked. */
async function prepareJoiner(services: Services, { actor, input }: Call<typeof joinEvent>, event: EventRow) {
  const { organisationId } = event;
  if (actor) {
    if (actor.organisationId !== organisationId)
      throw new ApiError(
        'forbidden',
        'Your account belongs to another organisation. Sign out to join with a new one.',
      );
    return () => Promise.resolve({ id: actor.userId, email: actor.email });
  }
  if (!input.account || !(await takesNewcomers(services, event)))
    throw new ApiError('unauthenticated', 'Sign in to continue');

  const { name, email, password } = input.account;
  await services.limiter.spend(NEW_ACCOUNTS, hashJoinCode(input.code));
  const passwordHash = await hashPassword(password);
  return async (tx: Tx) => {
    const id = await createAccount(tx, { name, email, passwordHash }, { organisationId }, 'account.email');
    return { id, email };
  };
}

export async function joinByCode(services: Services, call: Call<typeof joinEvent>, reply: FastifyReply) {
  const { code, teamName } = call.input;
  const found = await eventWithCode(services.db, code, services.now());
  const joiner = await prepareJoiner(services, call, found);

  const { joined, team } = await changeEvent(services, found.id, async (tx) => {
    // The code may have been revoked while the password was being hashed.
    const event = await eventWithCode(tx, code, services.now());
    const person = await joiner(tx);
    const current = await teamOfUser(tx, event.id, person.id);
    if (current) return { joined: person, team: current };
    const wanted = teamName ? await teamWithRoom(tx, event, teamName) : undefined;
    return { joined: person, team: await join(tx, event.id, person, wanted) };
  });
  const place = { EventId: found.id, TeamId: team.id };
  if (call.actor) return place;
  peopleChanged(services, found.organisationId);
  return { ...place, token: (await welcome(services, reply, joined)).token };
}
