-- The postings of snapshot loads. Their sizes, and whether they are skipped, are in the ledger of deliveries.

create table tidemark.posting (
    target         text        not null,
    run_id         bigint      not null,
    snapshot_date  date        not null,
    posted_at      timestamptz not null,
    -- The step that captured it, so that a retry or a resumed run does not post again. Null if restored or adopted.
    attempt        text,
    -- What tags its rows, beside the date. That is run_id, except in an adopted table, whose rows may share a run ID
    -- across dates or have none. Rows with none go by their time: in UTC, unless their column has no zone.
    row_run_id     bigint,
    row_posted_at  timestamp,
    -- The name of its CSV file, once that is whole and on disk.
    backup         text,
    -- What that file's manifest says, so that a run finds the manifests to correct without reading any.
    backup_skipped boolean     not null default false,
    rotated        boolean     not null default false,
    primary key (target, run_id),
    foreign key (target, run_id) references tidemark.delivery on delete cascade,
    -- A posting's identity in any warehouse, and the name of its backup.
    unique (target, snapshot_date, posted_at),
    unique (target, attempt),
    check (row_run_id is null or row_posted_at is null),
    check (backup is not null or not rotated)
);
create index on tidemark.posting (target, posted_at);

-- The views of each snapshot target are built on this one, so a later version may only add columns at its end.
create view tidemark.postings as
select p.target, p.run_id, p.snapshot_date, p.posted_at, d.row_count, d.skipped,
    not d.skipped and row_number() over (
        partition by p.target, p.snapshot_date order by d.skipped, p.posted_at desc) = 1 as is_latest,
    case when not p.rotated then p.backup end as backup,
    p.row_run_id, p.row_posted_at
from tidemark.posting p join tidemark.delivery d using (target, run_id);
