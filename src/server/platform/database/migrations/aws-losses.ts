/** Each system of a JSON list becomes a virtual machine. */
const asMachines = (column: string) => `
  jsonb_set(${column}, '{systems}', (
    select coalesce(jsonb_agg(system || '{"kind": "vm"}' order by position), '[]')
    from jsonb_array_elements(${column} -> 'systems') with ordinality as listed (system, position)
  ))`;

export default `
alter table installation_settings add column paused text[] not null default '{}';

-- The word "terminated" is kept for an instance that was ended in AWS.
update systems set state = 'deleting' where state = 'terminated';

alter table systems add column made_generation integer;
update systems set made_generation = disk_generation
where state = 'stopped' or (launched and state not in ('pending', 'reverting', 'launch failed'));

-- Custom AMIs were stored as containers. Only the name of an AWS host has a slash.
update systems set kind = 'vm' where not admin_box and range_id in (select id from ranges where host like '%/%');
update custom_images set system = system || '{"kind": "vm"}' where host like '%/%';
update snapshots set contents = ${asMachines('contents')}
where range_id in (select id from ranges where host like '%/%');
update template_versions set blueprint = ${asMachines('blueprint')}
where jsonb_path_exists(blueprint, '$.systems[*].imageId ? (@ starts with "ami-")');
`;
