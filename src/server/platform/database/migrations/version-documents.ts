export default `
-- What a version changes about its template, kept here until its disks are saved.
alter table template_versions add column details jsonb;

-- A version's documents are owned by its capture. Every version has so far launched with its template's.
insert into documents (id, owner_id, kind, access, name, description, file_name, file_id, created_at)
select 'doc-' || left(md5(documents.id || capture_id), 20), capture_id, kind, access, name, description, file_name, file_id, created_at
from documents join template_versions on template_id = owner_id;

-- Those of the version in use keep their ids.
create temporary table versions_in_use on commit drop as
select distinct on (template_id) template_id, capture_id from template_versions join captures on id = capture_id
order by template_id, status = 'ready' desc, version desc;
delete from documents where owner_id in (select capture_id from versions_in_use);
update documents set owner_id = capture_id from versions_in_use where owner_id = template_id;

drop trigger delete_documents on templates;
create trigger delete_documents after delete on captures for each row execute function delete_documents();
`;
