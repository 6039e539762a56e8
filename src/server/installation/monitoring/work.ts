// The work of the whole installation: operations on ranges, imports of images, and the server's own background jobs.
import { sql } from 'kysely';
import type { WorkList } from '../../../contract/installation/operator/status.ts';
import { shortened } from '../../../contract/text.ts';
import type { Db } from '../../platform/database/database.ts';

const SHOWN = 25;
const MAX_DETAIL = 1000;

interface Row {
  id: string;
  title: string;
  organisationId: string | null;
  rangeId: string | null;
  detail: string | null;
  at: Date;
}

const RUNNING = sql<Row>`
  select id, title, organisation_id, range_id, started_at as at,
    (select name from operation_stages
      where operation_id = operations.id and status = 'running' order by id desc limit 1) as detail
  from operations where status = 'running'
  union all
  select image_imports.id, 'Import the image ' || name, organisation_id, null, created_at, null
  from image_imports join stored_files on stored_files.id = file_id where status = 'running'
  union all
  select id::text, name, null, null, started_on, null
  from pgboss.job where state = 'active' and not starts_with(name, '__pgboss')`;

// The queue moves a job to its archive 12 hours after its end.
const FAILED = sql<Row>`
  select * from (
    select id, title, organisation_id, range_id, ended_at as at, failure as detail
    from operations where status = 'failed'
    union all
    select id, 'Import the image ' || name, organisation_id, null, ended_at, failure
    from image_imports where status = 'failed'
    union all
    select id::text, name, null, null, coalesce(completed_on, started_on),
      coalesce(output->>'message', output->'value'->>'message')
    from (
      select id, name, state, started_on, completed_on, output from pgboss.job
      union all
      select id, name, state, started_on, completed_on, output from pgboss.archive
    ) as jobs where state in ('retry', 'failed')
  ) as failed where at > now() - interval '24 hours'`;

const KINDS = {
  running: { work: RUNNING, order: sql`at` },
  failed: { work: FAILED, order: sql`at desc` },
};

/** The first of a kind of work, and how much there is. Only ranges of `ownOrganisationId` can be opened. */
export async function listWork(
  db: Db,
  kind: keyof typeof KINDS,
  ownOrganisationId?: string,
): Promise<WorkList> {
  const { work, order } = KINDS[kind];
  const { rows } = await sql<Row & { total: number; organisation: string | null; range: string | null }>`
    select work.*, count(*) over ()::int as total, organisations.name as organisation, ranges.name as range
    from (${work}) as work
    left join organisations on organisations.id = work.organisation_id
    left join ranges on ranges.id = work.range_id and ranges.deletion is distinct from 'forced'
    order by ${order}, work.id limit ${SHOWN}`.execute(db);

  return {
    Total: rows[0]?.total ?? 0,
    Work: rows.map(({ id, title, organisation, organisationId, range, rangeId, detail, at }) => ({
      Id: id,
      Title: title,
      Organisation: organisation ?? undefined,
      RangeName: range ?? undefined,
      VpcId: (range !== null && organisationId === ownOrganisationId && rangeId) || undefined,
      Detail: shortened(detail ?? '', MAX_DETAIL),
      Time: at.getTime(),
    })),
  };
}
