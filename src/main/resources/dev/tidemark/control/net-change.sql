-- The progress of net-change loads. Their queues are in their sources.

-- Tells this warehouse's captures from another's in the same source. A dump carries it along.
create table tidemark.capture_owner (
    one boolean primary key default true check (one),
    id  uuid    not null default gen_random_uuid()
);

insert into tidemark.capture_owner default values;

-- A load has a row from its first refresh on.
create table tidemark.net_change (
    load           text primary key,
    -- The last batch taken from the queue. The source names it too, once it has let go of that batch's entries.
    batch          uuid    not null,
    -- What the source names until then.
    previous_batch uuid,
    cleared        boolean not null,
    -- The fingerprint of the filter and the exports under which rows were last written.
    filter         text    not null,
    -- Whether every row was written under that filter.
    whole          boolean not null
);

create table tidemark.net_change_export (
    load     text     not null references tidemark.net_change on delete cascade,
    target   text     not null,
    relation regclass not null,
    -- A target that had rows and has none was emptied by hand.
    had_rows boolean  not null,
    -- The fingerprint of the source's views that it is read through.
    views    text     not null,
    primary key (load, target)
);

-- What the source's catalogue last said of each captured table and partition.
create table tidemark.net_change_seal (
    load             text   not null references tidemark.net_change on delete cascade,
    watch            text   not null,
    source_table     text   not null,
    row_trigger      text   not null,
    truncate_trigger text   not null,
    storage          bigint not null,
    columns          text[] not null,
    column_versions  text[] not null,
    primary key (load, watch, source_table)
);

-- A load's latest backfill.
create table tidemark.backfill (
    load      text primary key,
    made_at   timestamptz not null,
    -- The parent and the key columns that its keys belong to.
    keyed_by  text        not null,
    -- The fingerprint of the filter and columns under which it leaves the load whole. Null if it does not.
    covers    text,
    cancelled boolean     not null default false
);

-- A batch that is moved and not yet loaded is part of the load's queue.
create table tidemark.backfill_batch (
    load      text    not null references tidemark.backfill on delete cascade,
    number    integer not null check (number > 0),
    key_count integer not null check (key_count > 0),
    -- The text of each key's values, a key to a row of the array. Dropped once the batch is loaded.
    keys      text[],
    moved_at  timestamptz,
    loaded_at timestamptz,
    primary key (load, number),
    check (loaded_at is null or moved_at is not null),
    check ((keys is null) = (loaded_at is not null))
);
