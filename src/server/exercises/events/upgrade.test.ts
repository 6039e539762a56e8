import { rm } from 'node:fs/promises';
import { sql } from 'kysely';
import { pino } from 'pino';
import { expect, inject, onTestFinished, test } from 'vitest';
import { createDatabase } from '../../../../test/support/postgres.ts';
import { scratchFolder } from '../../../../test/support/scratch.ts';
import { connect } from '../../platform/database/database.ts';
import { migrate, MIGRATION_NAMES } from '../../platform/database/migrate.ts';

const BEFORE_PINS = MIGRATION_NAMES.slice(0, MIGRATION_NAMES.indexOf('eventVersions'));

/** Most teams of `split` have version 1. `paused` was paused before its end, and `idle` has no range. */
const STORED = `
  insert into organisations (id, name, product) values ('org', 'Org', 'enterprise');
  insert into templates (id, organisation_id, host, name, description) values ('tpl', 'org', 'local', 'T', '');
  insert into captures (id, organisation_id, purpose, status)
    select 'cap' || n, 'org', 'template', 'ready' from generate_series(1, 2) n;
  insert into template_versions select 'tpl', n, '{"systems": []}', 'cap' || n from generate_series(1, 2) n;
  insert into events (id, organisation_id, name, description, starts_at, ends_at, template_id, cleanup_delay_days, pauses)
    select id, 'org', id, '', '2027-01-01 00:00Z', '2027-01-02 00:00Z', 'tpl', 0, pauses::jsonb
    from (values ('idle', '[]'), ('paused', '[{"From": 1}]'), ('split', '[{"From": 1, "To": 2}]')) given (id, pauses);
  insert into ranges (id, event_id, template_version, template_id, event_ends_at, organisation_id, host, name,
      description, cidr, attacker_interface, public_key, sealed_private_key, operation_id)
    select id, event, version, 'tpl', '2027-01-02 00:00Z', 'org', 'local', '', '', '', '', '', '', ''
    from (values ('a', 'paused', 2), ('b', 'split', 1), ('c', 'split', 1), ('d', 'split', 2)) given (id, event, version)`;

test('stored events keep the version that their teams have, and one that is paused holds its ranges', async () => {
  const { serverUrl } = inject('database');
  const embeddedFolder = await scratchFolder('events-upgrade');
  const url = serverUrl && (await createDatabase(serverUrl));
  const { db, close } = await connect({ url, embeddedFolder }, pino({ enabled: false }));
  onTestFinished(() => close().then(() => rm(embeddedFolder, { recursive: true })));
  await db.transaction().execute(async (tx) => {
    await migrate(tx, BEFORE_PINS);
    await sql.raw(STORED).execute(tx);
    await migrate(tx);
  });

  const events = await db.selectFrom('events').select('templateVersion').orderBy('id').execute();
  expect(events.map(({ templateVersion }) => templateVersion)).toEqual([null, 2, 1]);
  const endYears = async () =>
    (await db.selectFrom('ranges').select('eventEndsAt').orderBy('id').execute()).map(({ eventEndsAt }) =>
      eventEndsAt!.getUTCFullYear(),
    );
  expect(await endYears()).toEqual([9999, 2027, 2027, 2027]);
  await db.updateTable('events').set({ pauses: '[]' }).execute();
  expect(await endYears()).toEqual([2027, 2027, 2027, 2027]);
});
