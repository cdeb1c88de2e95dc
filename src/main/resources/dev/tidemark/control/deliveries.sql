-- The ledger of deliveries: the files, postings and run IDs that each target holds.
-- It is keyed by target, not by load, because it describes rows: they outlast a reset or a renamed load.

create sequence tidemark.run_id as bigint;

create sequence tidemark.delivery_revision as bigint;

create table tidemark.delivery (
    -- The table, as schema.table.
    target       text        not null,
    -- The value that tags the rows there: tm_source_run_id where the target has it, else tm_run_id.
    run_id       bigint      not null,
    -- Null while nothing is delivered: the run ID was skipped before it came, or its target was emptied.
    row_count    bigint      check (row_count >= 0),
    delivered_at timestamptz,
    -- New whenever the rows are written, so that a reader notices a replaced delivery of the same size.
    -- Compare it for equality only: transactions do not commit in the order in which they draw numbers.
    revision     bigint      not null default nextval('tidemark.delivery_revision'),
    -- A skipped delivery counts for nothing downstream, whether or not its rows are still in the target.
    skipped      boolean     not null default false,
    primary key (target, run_id),
    check ((row_count is null) = (delivered_at is null))
);
