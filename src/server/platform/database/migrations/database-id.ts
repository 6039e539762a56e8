export default `
-- The data folder keeps a copy, so that it is never opened with another installation's database.
alter table installation_settings add column database_id uuid not null default gen_random_uuid();
`;
