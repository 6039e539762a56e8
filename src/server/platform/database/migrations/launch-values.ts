export default `
-- Work that SQL cannot do, because it needs the installation's key. The server does it as it starts.
create table due_upgrades (name text primary key);
insert into due_upgrades select 'seal-variables' where exists (select from ranges) or exists (select from template_versions);

alter table ranges
  alter column variables drop default,
  alter column variables drop not null,
  alter column variables type text using nullif(variables, '{}')::text,
  add column sealed_fillings text;
alter table ranges rename column variables to sealed_variables;

alter table launch_scripts
  add column setup text not null default '',
  add column built boolean not null default false;
update launch_scripts set built = true where status = 'succeeded';
`;
