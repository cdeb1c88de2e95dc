-- Alerts that wait to be sent. Each is queued in the transaction that logs its event, so none is missed when events
-- commit out of order, and a filter never sees what was logged before it.

-- The entries of `notify` in each configuration that uses this warehouse. No address is stored.
create table tidemark.alert_filter (
    config   text        not null,
    -- A fingerprint of the filter and its receiver.
    id       text        not null,
    events   text[]      not null,
    -- Empty means any.
    jobs     text[]      not null,
    loads    text[]      not null,
    -- The filters that left the file when this one came. It takes over those of their alerts that it matches.
    replaces text[]      not null,
    seen_at  timestamptz not null default now(),
    primary key (config, id)
);

-- Holds a copy of the event, since the log is pruned whether or not a receiver is up.
create table tidemark.alert (
    filter   text        not null,
    id       bigint      not null,
    at       timestamptz not null,
    name     text        not null,
    level    text        not null,
    job      text,
    load     text,
    message  text        not null,
    detail   jsonb       not null,
    attempts integer     not null default 0,
    due_at   timestamptz not null default 'epoch',
    error    text,
    -- Whether the receiver turned down this one message, as against being unable to take any.
    refused  boolean     not null default false,
    primary key (filter, id)
);

create function tidemark.wants(f tidemark.alert_filter, name text, job text, load text, detail jsonb) returns boolean
language sql
    return name = any (f.events)
        and (cardinality(f.jobs) = 0 or job = any (f.jobs))
        and (cardinality(f.loads) = 0 or f.loads && (string_to_array(detail ->> 'failed_loads', ',') || load));

create function tidemark.queue_alerts() returns trigger
language plpgsql security definer set search_path = pg_catalog, pg_temp as $$
begin
    insert into tidemark.alert (filter, id, at, name, level, job, load, message, detail)
    select f.id, e.id, e.at, e.name, e.level, e.job, e.load, e.message, e.detail
    from logged e join tidemark.alert_filter f on tidemark.wants(f, e.name, e.job, e.load, e.detail)
    on conflict do nothing;
    return null;
end $$;

create trigger queue_alerts after insert on tidemark.event referencing new table as logged
for each statement execute function tidemark.queue_alerts();
