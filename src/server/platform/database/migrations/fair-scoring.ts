export default `
-- The entries of the log of submissions that a revocation took out of solves and found_answers.
create table revoked_submissions (
  id text primary key,
  team_id text not null references teams on delete cascade,
  flag_id text references flags on delete set null,
  user_id text references users on delete set null,
  result text not null check (result in ('revoked', 'partial')),
  submitted_at timestamptz not null,
  revoked_by text references users on delete set null,
  revoked_at timestamptz not null
);
create index on revoked_submissions (team_id);

alter table inject_runs
  add column address text,
  add column system_id text,
  add column disk_generation integer,
  add column again boolean not null default false;

alter table systems add column fell_at_revision integer;

alter table users add column vouched_at timestamptz default now();
`;
