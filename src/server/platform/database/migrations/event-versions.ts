export default `
alter table events
  add template_version integer,
  add foreign key (template_id, template_version) references template_versions
    on delete set null (template_version);

-- An event that has ranges keeps the version that most of its teams have.
update events set template_version = (
  select version from ranges
  join template_versions on template_versions.template_id = ranges.template_id and version = ranges.template_version
  where ranges.event_id = events.id and ranges.template_id = events.template_id and deletion is null
  group by version order by count(*) desc, version desc limit 1
);
`;
