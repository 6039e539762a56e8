import type { Team } from '../../../contract/exercises/events/entities.ts';
import { anyOf, type Db } from '../../platform/database/database.ts';
import type { TeamRow } from '../../platform/database/tables/events.ts';

/** Far apart in hue from one to the next, and visible on both a light and a dark page. */
// prettier-ignore
const COLOURS = [
  '#3d9bf5', '#f2665e', '#2fbf8f', '#e8a317', '#a682fa', '#22b8cf',
  '#f06eb4', '#8bbf2f', '#f5833d', '#7a8cff', '#c9926b', '#8fa3b8',
] as const;

export const teamColour = (number: number) => COLOURS[(number - 1) % COLOURS.length] ?? COLOURS[0];

/** Teams with their members, in the order given. */
export async function withMembers(db: Db, teams: TeamRow[]): Promise<Team[]> {
  const rows = await db
    .selectFrom('teamMembers')
    .innerJoin('users', 'users.id', 'teamMembers.userId')
    .select(['teamId', 'userId', 'email', 'name'])
    .where('teamId', '=', anyOf(teams.map(({ id }) => id)))
    .orderBy('email')
    .execute();
  const members = new Map(teams.map(({ id }): [string, Team['Members']] => [id, []]));
  for (const row of rows)
    members.get(row.teamId)?.push({ UserId: row.userId, Email: row.email, Name: row.name });

  return teams.map((team) => {
    const Members = members.get(team.id) ?? [];
    return {
      TeamId: team.id,
      Name: team.name,
      TeamColor: teamColour(team.number),
      Individual: Members.length === 1 && Members[0]?.Email === team.nameKey,
      Hidden: team.hidden,
      Members,
    };
  });
}

const MAIL_DOMAIN = /(?<=\S)@[^\s@]+\.[^\s@]+/gu;

export const holdsAddress = (text: string) => text.search(MAIL_DOMAIN) !== -1;

/** What other participants and the public call a team. It is never an email address. */
export function publicName({ Name, Members }: Pick<Team, 'Name' | 'Members'>) {
  const namesake = Members.find(({ Email }) => Email === Name.toLowerCase());
  return (namesake?.Name || Name).replaceAll(MAIL_DOMAIN, '');
}
