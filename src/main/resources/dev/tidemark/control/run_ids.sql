-- The progress of run-ID loads.

-- One staging source on its way into one target. A hub has several, and each outlasts the renaming of its load.
create table tidemark.feed (
    id               bigint generated always as identity primary key,
    load             text    not null,
    -- Empty for a statement that names no target.
    target           text    not null,
    -- The table that the run IDs come from; empty where that is not known.
    staging          text    not null,
    -- A fingerprint of what is read, by which a renamed load finds its feed.
    signature        text    not null,
    write            text    not null check (write in ('satellite', 'new-keys', 'append', 'sql')),
    key              text[]  not null,
    -- A target that had rows and has none was emptied by hand.
    had_rows         boolean not null default false,
    -- Adopted rows that do not say which run ID they came from belong to this one or lower.
    untagged_through bigint,
    unique (load, target)
);

create table tidemark.feed_run_id (
    feed        bigint  not null references tidemark.feed on delete cascade,
    run_id      bigint  not null,
    -- The staged rows that were loaded; null while the target has none of this run ID.
    loaded_rows bigint,
    -- The fewest rows that staging has held since. Fewer than were loaded means a purge.
    left_rows   bigint,
    -- Of the delivery in tidemark.delivery, where Tidemark wrote the staging table.
    revision    bigint,
    -- Fingerprints of what was read, and of that with the rules for writing it. A reset empties the second.
    selection   text    not null default '',
    definition  text    not null default '',
    skipped     boolean not null default false,
    primary key (feed, run_id),
    check ((loaded_rows is null) = (left_rows is null))
);

create index on tidemark.feed_run_id (feed, run_id) where left_rows > 0;

-- Deliveries that a run-ID load must hear of though it finds no rows of them.
create index on tidemark.delivery (target, run_id) where skipped or row_count = 0;

-- Tells apart the rows of feeds that share a target: their staging may use the same run IDs.
create table tidemark.feed_batch (
    feed          bigint not null references tidemark.feed on delete cascade,
    target_run_id bigint not null,
    -- A step that is retried or resumed must not read its source as a second delivery.
    attempt       text   not null,
    primary key (feed, target_run_id)
);

-- The last count of a feed's staging. It stands in for a new one while the table's stamp stays the same.
create table tidemark.feed_census (
    feed       bigint      primary key references tidemark.feed on delete cascade,
    stamp      text        not null,
    taken_at   timestamptz not null,
    run_ids    bigint[]    not null,
    row_counts bigint[]    not null,
    check (cardinality(run_ids) = cardinality(row_counts))
);

-- PostgreSQL keeps window functions out of parallel workers, since a worker would see only some of a partition's rows.
-- A query that reads whole partitions is safe there, and a UNION ALL of calls to this runs its queries side by side.
-- It has the caller's rights. The cost makes the planner give each call a worker.
create function tidemark.in_worker(query text) returns setof record
language plpgsql stable parallel safe cost 100000000 as $$
begin
    return query execute query;
end $$;
