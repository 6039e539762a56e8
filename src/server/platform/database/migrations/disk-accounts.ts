export default `
alter table systems add column size_before jsonb;

alter table saved_disks add column pulled_by text references organisations on delete set null;
create index on saved_disks (pulled_by) where pulled_by is not null;

-- What a container image's system was launched from is a pull, unless a snapshot, a template or an image owns it.
update saved_disks set pulled_by = ranges.organisation_id
from systems join ranges on ranges.id = range_id
where image_id = 'oci' and saved_disks.id = coalesce(source_disk_id, saved_disk_id)
  and not exists (select from capture_disks where capture_disks.saved_disk_id = saved_disks.id and not borrowed);
`;
