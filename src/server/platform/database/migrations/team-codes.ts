export default `
-- A team gets its code when someone first asks for it.
alter table teams
  add join_code_hash text unique,
  add sealed_join_code text;
`;
