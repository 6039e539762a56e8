export default `
alter table systems add column unreachable boolean not null default false;
`;
