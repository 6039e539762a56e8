export default `
-- A paused event does not end. Whatever follows the end, auto-off and cleanup among it, follows this column.
alter table events
  add closes_at timestamptz not null generated always as (
    case when pauses @? '$[*] ? (!exists(@.To))' then timestamptz '9999-01-01 00:00Z' else ends_at end
  ) stored,
  add unique (id, closes_at);

alter table ranges drop constraint ranges_event_id_event_ends_at_fkey;
alter table events drop constraint events_id_ends_at_key;
update ranges set event_ends_at = closes_at from events where events.id = ranges.event_id and closes_at <> ends_at;
alter table ranges add foreign key (event_id, event_ends_at) references events (id, closes_at)
  on update cascade on delete set null (event_ends_at);
`;
