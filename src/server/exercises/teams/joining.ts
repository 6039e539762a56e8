import type { FastifyReply } from 'fastify';
import { ApiError } from '../../../contract/errors.ts';
import * as api from '../../../contract/exercises/events/joining.ts';
import type { joinEvent, previewJoin } from '../../../contract/exercises/events/joining.ts';
import { createAccount } from '../../people/auth/accounts.ts';
import { hasParentPlatform } from '../../people/auth/parent-platform.ts';
import { hashPassword } from '../../people/auth/password-hash.ts';
import { welcome } from '../../people/auth/welcome.ts';
import { peopleChanged } from '../../people/users/members.ts';
import { hasUsers } from '../../platform/access/policy.ts';
import type { Db, Tx } from '../../platform/database/database.ts';
import type { EventRow, TeamRow } from '../../platform/database/tables/events.ts';
import type { Call, Feature } from '../../platform/http/routes.ts';
import type { RateLimit } from '../../platform/rate-limits.ts';
import { scheduleOf } from '../model/events.ts';
import { holdsAddress } from '../model/roster.ts';
import {
  hashJoinCode,
  insertTeam,
  join,
  joinCodeColumns,
  newJoinCode,
  NO_JOIN_CODE,
  teamNamed,
  teamOfUser,
} from '../model/teams.ts';
import { changeEvent } from '../scoring/change.ts';
import { type ExerciseServices, handle, type Handler } from '../services.ts';
import { codeOfTeam, getTeamCode, teamWithCode, whyNoTeamCode } from './team-codes.ts';

/** By code: a whole class comes from one address, and a new code must undo what one student has used up. */
export const NEW_ACCOUNTS: RateLimit = { what: 'new accounts for this link', count: 1000, seconds: 3600 };

/** The event that a code opens, and the team if it is a team's. Those work only while the event has its own. */
async function invitationOf(db: Db, code: string, now: Date) {
  const team = await teamWithCode(db, code);
  const event = await db
    .selectFrom('events')
    .selectAll()
    .where((row) => row.and(team ? { id: team.eventId } : { joinCodeHash: hashJoinCode(code) }))
    .where('joinCodeHash', 'is not', null)
    .$narrowType<{ joinCodeHash: string }>()
    .executeTakeFirstOrThrow(() =>
      ApiError.onField('code', 'This code is not valid. Ask your instructor for a new one.', 'not_found'),
    );
  if (now > event.closesAt) throw ApiError.onField('code', 'Event has ended.', 'wrong_state');
  return { event, team };
}

type Invitation = Awaited<ReturnType<typeof invitationOf>>;
type JoinCall = Call<typeof joinEvent>;

async function takesNewcomers({ db, config }: ExerciseServices, { organisationId }: EventRow) {
  const organisation = await db
    .selectFrom('organisations')
    .select('product')
    .where('id', '=', organisationId)
    .executeTakeFirstOrThrow();
  return hasUsers(organisation) && !hasParentPlatform(config);
}

const preview: Handler<typeof previewJoin> = async (services, { actor, input }) => {
  const { event, team } = await invitationOf(services.db, input.code, services.now());
  const contest = await services.contests.get(event.id);
  return {
    EventName: event.name,
    Description: event.description,
    ...scheduleOf(event),
    TeamSizeLimit: event.teamSizeLimit,
    TeamName: team?.name,
    SignedInAs: actor?.email,
    JoinedEventId: actor && contest?.teamOfUser.has(actor.userId) ? event.id : undefined,
    CanCreateAccount: await takesNewcomers(services, event),
  };
};

async function startTeam(tx: Tx, event: EventRow, name: string) {
  // Such names are for individuals, whose teams nobody may join or take beforehand.
  if (holdsAddress(name)) throw ApiError.onField('teamName', 'A team name cannot hold an email address');
  if (await teamNamed(tx, event.id, name)) {
    const message = 'This team exists. To join it, ask one of its members for the team code';
    throw ApiError.onField('teamName', message, 'forbidden');
  }
  return insertTeam(tx, event.id, name);
}

/** Nothing for an individual. */
async function teamToJoin(tx: Tx, { event, team: invited }: Invitation, input: JoinCall['input']) {
  const { teamCode, teamName } = input;
  if (!teamCode && !invited) return teamName ? startTeam(tx, event, teamName) : undefined;

  const team = teamCode ? await teamWithCode(tx, teamCode) : invited;
  if (team?.eventId !== event.id || holdsAddress(team.name))
    throw ApiError.onField(
      'teamCode',
      'This team code is not valid. Ask the team for its code.',
      'forbidden',
    );
  if (teamName && teamName.toLowerCase() !== team.nameKey)
    throw ApiError.onField('teamCode', `This is not the code of ${teamName}`, 'forbidden');
  const members = await tx.selectFrom('teamMembers').select('userId').where('teamId', '=', team.id).execute();
  if (members.length >= event.teamSizeLimit)
    throw ApiError.onField('teamCode', `${team.name} is full`, 'conflict');
  return team;
}

/** Does what is slow now, and gives what makes or finds the person once the event is locked. */
async function prepareJoiner(services: ExerciseServices, { actor, input }: JoinCall, { event }: Invitation) {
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
  await services.limiter.spend(NEW_ACCOUNTS, event.joinCodeHash);
  const passwordHash = await hashPassword(password);
  return async (tx: Tx) => {
    const id = await createAccount(tx, { name, email, passwordHash }, { organisationId }, 'account.email');
    return { id, email };
  };
}

const presentPlace = async (services: ExerciseServices, event: EventRow, team: TeamRow) => ({
  EventId: event.id,
  TeamId: team.id,
  TeamCode: whyNoTeamCode(event, team.name) ? undefined : await codeOfTeam(services, team),
});

async function joinByCode(services: ExerciseServices, call: JoinCall, reply: FastifyReply) {
  const { actor, input } = call;
  const invitation = await invitationOf(services.db, input.code, services.now());
  const { event } = invitation;
  // Nothing changes, so the standings stay as they are and no open page is made to read again.
  const own = actor && (await teamOfUser(services.db, event.id, actor.userId));
  if (own) return presentPlace(services, event, own);

  const joiner = await prepareJoiner(services, call, invitation);
  const { joined, team } = await changeEvent(services, event.id, async (tx) => {
    // The code may have been revoked while the password was being hashed.
    const stillValid = await invitationOf(tx, input.code, services.now());
    const person = await joiner(tx);
    const current = await teamOfUser(tx, event.id, person.id);
    if (current) return { joined: person, team: current };
    return {
      joined: person,
      team: await join(tx, event.id, person, await teamToJoin(tx, stillValid, input)),
    };
  });
  const place = await presentPlace(services, event, team);
  if (actor) return place;
  peopleChanged(services, event.organisationId);
  return { ...place, token: (await welcome(services, reply, joined)).token };
}

function presentLink({ config, secrets }: ExerciseServices, { sealedJoinCode, teamSizeLimit }: EventRow) {
  const JoinCode = sealedJoinCode ? secrets.open(sealedJoinCode) : undefined;
  return { JoinCode, JoinUrl: JoinCode && `${config.url}/join/${JoinCode}`, TeamSizeLimit: teamSizeLimit };
}

const setJoinLink: Handler<typeof api.setJoinLink> = (services, { input }) => {
  return changeEvent(services, input.eventId, async (tx, event) => {
    const code = input.enabled ? (presentLink(services, event).JoinCode ?? newJoinCode()) : null;
    const changed = await tx
      .updateTable('events')
      .set({
        ...(code ? joinCodeColumns(services.secrets, code) : NO_JOIN_CODE),
        teamSizeLimit: input.teamSizeLimit,
      })
      .where('id', '=', event.id)
      .returningAll()
      .executeTakeFirstOrThrow();
    if (changed.joinCodeHash !== event.joinCodeHash)
      await tx.updateTable('teams').set(NO_JOIN_CODE).where('eventId', '=', event.id).execute();
    return presentLink(services, changed);
  });
};

export const joining: Feature<ExerciseServices> = {
  routes: [
    handle(api.getJoinLink, (services, { event }) => presentLink(services, event)),
    handle(api.setJoinLink, setJoinLink),
    handle(api.getTeamCode, getTeamCode),
    handle(api.previewJoin, preview),
    handle(api.joinEvent, joinByCode),
  ],
};
