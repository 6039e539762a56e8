// Joins the tables that make up the challenges of a CTFd export.
import { challengeOf } from '../challenges/challenge.ts';
import type { Findings } from '../findings.ts';
import { jsonOf } from '../values.ts';
import type { CtfdTables } from './tables.ts';

export function byChallenge<Row extends { challenge_id?: number | null }>(rows: Row[]) {
  const groups = new Map<Row['challenge_id'], Row[]>();
  for (const row of rows) {
    const group = groups.get(row.challenge_id);
    if (group) group.push(row);
    else groups.set(row.challenge_id, [row]);
  }
  return groups;
}

const OWN_TABLES = new Set<PropertyKey | undefined>(['flags', 'hints', 'tags', 'files']);
const NOT_CARRIED = {
  next_id: 'These no longer point to a next challenge',
  scheduled_at: 'These are no longer released at a time of their own',
};

/** From MariaDB, a JSON column is exported as text. */
const column = (value: unknown) => (typeof value === 'string' ? jsonOf(value) : value);

export function challengesIn(tables: CtfdTables, paths: ReadonlySet<string>, findings: Findings) {
  const [flags, hints, tags] = [
    byChallenge(tables.flags),
    byChallenge(tables.hints),
    byChallenge(tables.tags),
  ];
  const dynamics = new Map(tables.dynamic_challenge.map((row) => [row.id, row]));
  const files = byChallenge(
    tables.files.filter(({ challenge_id: owner, location }) => {
      const there = paths.has(`uploads/${location}`);
      if (!owner) findings.note('These files belong to no challenge, and are left out', location);
      else if (!there) findings.note('The export names these files, and does not hold them', location);
      return there;
    }),
  );

  const seen = new Set<number>();
  return tables.challenges.flatMap((row, index) => {
    const placeOf = ([field, ...rest]: PropertyKey[]) =>
      OWN_TABLES.has(field)
        ? [
            `db/${String(field)}.json`,
            `challenge ${row.id}`,
            ...rest.filter((step) => typeof step === 'string'),
          ].join(': ')
        : `db/challenges.json: row ${index + 1}: ${String(field)}`;
    if (seen.has(row.id)) {
      findings.fault(placeOf(['id']), 'Another challenge has this id');
      return [];
    }
    seen.add(row.id);
    const dynamic = dynamics.get(row.id);
    const decay = ['initial', 'minimum', 'decay', 'function'].map(
      (field) => [field, dynamic?.[`dynamic_${field}`] ?? dynamic?.[field] ?? row[field]] as const,
    );
    const given = {
      ...row,
      ...Object.fromEntries(decay),
      attempts: row.max_attempts,
      requirements: column(row.requirements),
      flags: flags.get(row.id),
      hints: hints.get(row.id),
      tags: tags.get(row.id),
      files: files.get(row.id)?.map(({ location }) => `uploads/${location}`),
    };
    const found = challengeOf(given, placeOf, findings);
    for (const { name } of found) {
      for (const [field, message] of Object.entries(NOT_CARRIED))
        if (row[field]) findings.note(message, name);
      if (hints.get(row.id)?.some(({ requirements }) => /\d/.test(JSON.stringify(requirements) ?? '')))
        findings.note('The hints of these no longer require each other', name);
    }
    return found;
  });
}
