// Every change of who is on which team. Each runs inside `changeEvent`, whose lock makes checking first safe.
import { customAlphabet } from 'nanoid';
import { ApiError } from '../../../contract/errors.ts';
import { shortened } from '../../../contract/text.ts';
import { type Db, type Tx, updateRow } from '../../platform/database/database.ts';
import type { TeamRow } from '../../platform/database/tables/events.ts';
import { hashToken, newId } from '../../platform/ids.ts';
import type { Secrets } from '../../platform/secrets.ts';
import { publicName, withMembers } from './roster.ts';

/** Without 0, O, 1, I and L, which are misread from a projector. Twelve of these are 59 bits: too many to guess. */
const group = customAlphabet('23456789ABCDEFGHJKMNPQRSTUVWXYZ', 4);

export const newJoinCode = () => [group(), group(), group()].join('-');

/** The same however the code was typed: in either case, with or without spaces and dashes. */
export const hashJoinCode = (typed: string) => hashToken(typed.toUpperCase().replaceAll(/[^A-Z\d]/g, ''));

/** How an event or a team stores its code: hashed to be found by, and sealed to be shown again. */
export const joinCodeColumns = (secrets: Secrets, code: string) => ({
  joinCodeHash: hashJoinCode(code),
  sealedJoinCode: secrets.seal(code),
});

export const NO_JOIN_CODE = { joinCodeHash: null, sealedJoinCode: null };

export const teamNotFound = () => new ApiError('not_found', 'could not find team');

export const MAX_TEAMS = 5000;

/** Leaves room for a team's number within the longest name. */
const KEPT_NAME_LENGTH = 59;

export interface Person {
  id: string;
  email: string;
}

const teamsOf = (db: Db, eventId: string) =>
  db.selectFrom('teams').selectAll('teams').where('teams.eventId', '=', eventId);

export async function findTeam(db: Db, eventId: string, teamId: string) {
  return teamsOf(db, eventId).where('id', '=', teamId).executeTakeFirstOrThrow(teamNotFound);
}

export const teamNamed = (db: Db, eventId: string, name: string) =>
  teamsOf(db, eventId).where('nameKey', '=', name.toLowerCase()).executeTakeFirst();

export const teamOfUser = (db: Db, eventId: string, userId: string) =>
  teamsOf(db, eventId)
    .innerJoin('teamMembers', 'teamMembers.teamId', 'teams.id')
    .where('userId', '=', userId)
    .executeTakeFirst();

const nameTaken = (name: string) =>
  ApiError.onField('name', `This event already has a team named ${name}`, 'conflict');

export async function insertTeam(tx: Tx, eventId: string, name: string) {
  const taken = await teamNamed(tx, eventId, name);
  if (taken) throw nameTaken(taken.name);
  const { count, last } = await tx
    .selectFrom('teams')
    .select(({ fn }) => [fn.countAll().as('count'), fn.max<number | null>('number').as('last')])
    .where('eventId', '=', eventId)
    .executeTakeFirstOrThrow();
  if (Number(count) >= MAX_TEAMS) throw new ApiError('conflict', 'An event can have at most 5,000 teams');
  const team = { id: newId('team'), eventId, number: (last ?? 0) + 1, name, nameKey: name.toLowerCase() };
  return tx.insertInto('teams').values(team).returningAll().executeTakeFirstOrThrow();
}

export async function renameTeam(tx: Tx, team: TeamRow, name: string) {
  const taken = await teamNamed(tx, team.eventId, name);
  if (taken && taken.id !== team.id) throw nameTaken(taken.name);
  await updateRow(tx, 'teams', team.id, { name, nameKey: name.toLowerCase() });
}

export async function deleteTeam(tx: Tx, team: TeamRow) {
  await tx.deleteFrom('teams').where('id', '=', team.id).execute();
}

/** Puts someone on a team, or without one on a team of their own that is named by their email. */
export async function join(tx: Tx, eventId: string, person: Person, wanted?: TeamRow) {
  const current = await teamOfUser(tx, eventId, person.id);
  if (current) {
    if (wanted ? current.id === wanted.id : current.nameKey === person.email) return current;
    throw ApiError.onField('email', `${person.email} is already on the team ${current.name}`, 'conflict');
  }
  const team = wanted ?? (await insertTeam(tx, eventId, person.email));
  await tx.insertInto('teamMembers').values({ eventId, teamId: team.id, userId: person.id }).execute();
  return team;
}

/** An individual's team is named by an address, which must not take the place of the name that the scoreboard showed. */
export async function keepUnderName(tx: Tx, team: TeamRow, shownAs: string) {
  const name = shortened(shownAs, KEPT_NAME_LENGTH);
  for (const candidate of [name, `${name} ${team.number}`]) {
    if (await teamNamed(tx, team.eventId, candidate)) continue;
    await renameTeam(tx, team, candidate);
    return;
  }
}

/** Solves stay with the team that made them. Its code goes, or whoever left could come back or let a rival in. */
async function takeOffTeam(tx: Tx, eventId: string, userId: string) {
  const team = await teamOfUser(tx, eventId, userId);
  if (!team) throw new ApiError('not_found', 'could not find participant');
  const [before] = await withMembers(tx, [team]);
  await tx.deleteFrom('teamMembers').where('teamId', '=', team.id).where('userId', '=', userId).execute();
  await updateRow(tx, 'teams', team.id, NO_JOIN_CODE);
  return { team, individualName: before?.Individual ? publicName(before) : undefined };
}

/** An individual's team goes with them. */
export async function leave(tx: Tx, eventId: string, userId: string) {
  const { team, individualName } = await takeOffTeam(tx, eventId, userId);
  if (individualName !== undefined) await deleteTeam(tx, team);
}

async function hasPlayed(tx: Tx, teamId: string) {
  for (const table of ['ranges', 'solves', 'foundAnswers', 'roundResults', 'awards'] as const)
    if (await tx.selectFrom(table).select('teamId').where('teamId', '=', teamId).limit(1).executeTakeFirst())
      return true;
  return false;
}

/** An individual who has a range or a score leaves them behind as a team without members. */
export async function leaveBehind(tx: Tx, team: TeamRow, shownAs: string) {
  await ((await hasPlayed(tx, team.id)) ? keepUnderName(tx, team, shownAs) : deleteTeam(tx, team));
}

export async function move(tx: Tx, userId: string, to: TeamRow) {
  if ((await teamOfUser(tx, to.eventId, userId))?.id === to.id) return;
  const { team, individualName } = await takeOffTeam(tx, to.eventId, userId);
  if (individualName !== undefined) await leaveBehind(tx, team, individualName);
  await tx.insertInto('teamMembers').values({ eventId: to.eventId, teamId: to.id, userId }).execute();
}
