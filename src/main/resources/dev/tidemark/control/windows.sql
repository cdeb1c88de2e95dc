-- The progress of window and mirror loads.

-- Times here are on the scale of the load's time column: UTC for timestamptz, and as stored for timestamp and date.
create table tidemark.mark (
    load        text primary key,
    -- The definition that gave these times their meaning.
    fingerprint text    not null,
    time_type   text    not null check (time_type in ('MOMENT', 'LOCAL', 'DAY')),
    relation    regclass not null,
    -- Where an initial reload or override began.
    start       timestamp,
    mark        timestamp,
    -- Whether a read from the start has reached the end.
    caught_up   boolean not null,
    -- A target that had rows and has none was emptied by hand.
    had_rows    boolean not null,
    -- The next mark, which is safe once these transactions have ended.
    next_mark   timestamp,
    waits_for   text[]  not null,
    held_by     text,
    audited_at  timestamptz,
    audit_from  timestamp
);

create table tidemark.mirror (
    load        text primary key,
    fingerprint text not null,
    -- The checksum of the target as the last run left it. While it holds, any difference is a change in the source.
    row_count   bigint not null,
    hashes      bigint not null
);
