// The settings, teams and players of a CTFd export.
import { email as emailField } from '../../../../contract/people/auth/endpoints.ts';
import { DAY_MS } from '../../../../contract/units.ts';
import { MAX_TEAMS } from '../../../exercises/model/teams.ts';
import { newId } from '../../../platform/ids.ts';
import { type Findings, refusalOf } from '../findings.ts';
import { cleanedTo } from '../values.ts';
import type { CtfdTables } from './tables.ts';

const MAX_TEAM_NAME = 64;
const MAX_DESCRIPTION = 2000;
const WEEK_MS = 7 * DAY_MS;

const configOf = ({ config }: CtfdTables) => new Map(config.map(({ key, value }) => [key, value]));

export function settingsIn(tables: CtfdTables, now: Date, findings: Findings) {
  const config = configOf(tables);
  function timeAt(key: string) {
    const given = config.get(key);
    if (given && !/^\d{9,10}(\.\d+)?$/.test(given))
      throw refusalOf(`db/config.json: ${key}`, 'It must be seconds since 1970');
    return given ? Number(given) * 1000 : undefined;
  }
  const [start, end] = [timeAt('start'), timeAt('end')];
  if (start && end && end <= start) throw refusalOf('db/config.json: end', 'It must be after the start');
  const times = tables.submissions.map(({ date }) => date.getTime()).toSorted((a, b) => a - b);
  const startsAt = start ?? Math.min(times[0] ?? now.getTime(), (end ?? Infinity) - 60_000);
  const endsAt = end ?? Math.max(startsAt, times.at(-1) ?? 0) + WEEK_MS;
  if (!start) findings.note('The export has no start, so the event starts with its first submission, or now');
  if (!end)
    findings.note('The export has no end, so the event ends a week after its start or its last submission');
  if (config.get('freeze')) findings.note('The freeze is lifted: the standings are the true ones');
  findings.note("Passwords, tokens, network addresses, profiles and CTFd's own settings are never imported");

  const description = config.get('ctf_description') ?? '';
  if (description.length > MAX_DESCRIPTION)
    findings.note(`The description is cut to ${MAX_DESCRIPTION} characters`);
  return {
    name: cleanedTo(config.get('ctf_name') ?? '', 100),
    description: cleanedTo(description, MAX_DESCRIPTION),
    startsAt: new Date(startsAt),
    endsAt: new Date(endsAt),
    // Our scoreboard needs no sign-in, so anything less than public is private.
    privateScoring: (config.get('score_visibility') || 'public') !== 'public',
  };
}

/** CTFd tells names apart by case, and lets them be twice as long. */
function teamNames(findings: Findings) {
  const taken = new Set<string>();
  return (given: string, id: number) => {
    const whole = given.normalize();
    let name = cleanedTo(whole, MAX_TEAM_NAME) || `Team ${id}`;
    for (let number = id; taken.has(name.toLowerCase()); number += 1)
      name = `${cleanedTo(whole, MAX_TEAM_NAME - 20)} (${number})`.trim();
    taken.add(name.toLowerCase());
    if (name !== whole)
      findings.note('These teams are renamed, to be short and unique', `${given} to ${name}`);
    return name;
  };
}

/** Where people played alone, each becomes a team. */
export function teamsIn(tables: CtfdTables, findings: Findings) {
  const alone =
    (configOf(tables).get('user_mode') || (tables.teams.length > 0 ? 'teams' : 'users')) === 'users';
  const accounts = alone
    ? tables.users.filter(({ type, hidden }) => type !== 'admin' || !hidden)
    : tables.teams;
  if (accounts.length > MAX_TEAMS)
    throw refusalOf(
      alone ? 'db/users.json' : 'db/teams.json',
      `An event can have at most ${MAX_TEAMS} teams`,
    );
  const nameFor = teamNames(findings);
  const teams = new Map(
    accounts.map(({ id, name, hidden, banned }) => {
      if (banned) findings.note('These were banned, and are hidden from the standings', name);
      return [id, { id: newId('team'), name: nameFor(name, id), hidden: hidden || banned }];
    }),
  );
  const teamIdOf = (deed: { user_id?: number | null; team_id?: number | null }) =>
    teams.get((alone ? deed.user_id : deed.team_id) ?? Number.NaN)?.id;

  const emails = new Set<string>();
  const players = tables.users.flatMap(({ id, name, email: given, team_id, banned }) => {
    const teamId = teamIdOf({ user_id: id, team_id });
    const email = emailField.safeParse(given).data;
    if (!teamId) findings.note('These accounts are on no team, and are left out', name);
    else if (banned) findings.note('These players were banned, and are left out', name);
    else if (!email || emails.has(email))
      findings.note('These players have no email address of their own, and are left out', name);
    else {
      emails.add(email);
      return { id, email, name: cleanedTo(name, 100) || undefined, teamId };
    }
    return [];
  });
  return { teams: [...teams.values()], players, teamIdOf };
}

export type Entrants = ReturnType<typeof teamsIn>;
