export default `
-- The server writes each host's name and capabilities when it starts, and when an AWS account changes.
create table hosts (
  id text primary key,
  kind text not null,
  name text not null,
  -- Null for a host that the installation shares among those that it is granted to.
  organisation_id text references organisations on delete cascade,
  capabilities jsonb not null
);

create table host_grants (
  organisation_id text not null references organisations on delete cascade,
  host_id text not null references hosts on delete cascade,
  primary key (organisation_id, host_id)
);

insert into hosts values ('local', 'machine', 'This machine', null, '{"Containers": true, "InBackup": true}');
insert into host_grants select id, 'local' from organisations where local_host;
alter table organisations drop column local_host;
`;
