-- The file behind each run ID of a file load. Like the ledger of deliveries it is keyed by target, so that a renamed
-- load still knows its duplicates.
create table tidemark.file (
    target          text        not null,
    run_id          bigint      not null,
    name            text        not null,
    taken_at        timestamptz not null default clock_timestamp(),
    -- The bytes whose rows were loaded, and the columns that they fill. Null while the file has only failed.
    size            bigint      check (size >= 0),
    sha256          text,
    columns         text[],
    -- The file as it last failed, to notice when it changes. Null once it is loaded.
    failed_size     bigint,
    failed_modified timestamptz,
    -- Where the file is kept, from the load's folder. Null when another has taken that place.
    kept_as         text,
    -- False from the commit until the file has moved there.
    moved           boolean     not null default false,
    -- The file is to be loaded again from where it is kept.
    owed            boolean     not null default false,
    primary key (target, run_id),
    -- Deferrable, so that one statement can hand a place from one file to another.
    unique (target, kept_as) deferrable,
    check (num_nulls(size, sha256, columns) in (0, 3)),
    check (num_nulls(failed_size, failed_modified) in (0, 2)),
    check (size is not null or failed_size is not null)
);

create index on tidemark.file (target, name, run_id);

create index on tidemark.file (target, taken_at);

create index on tidemark.file (target) where owed or failed_size is not null;
