-- Runs, their steps, and the event log.

create table tidemark.run (
    id         bigint generated always as identity primary key,
    name       text        not null,
    is_job     boolean     not null,
    -- run, or the command that did other work: reload, verify, restore...
    verb       text        not null,
    trigger    text        not null,
    -- The first attempt, when this run resumes another. Not a foreign key: that run may be pruned first.
    resumes    bigint,
    run_date   date        not null,
    -- Whether an operator typed run_date.
    date_given boolean     not null,
    process    text        not null,
    state      text        not null default 'running'
        check (state in ('running', 'succeeded', 'failed', 'interrupted')),
    started_at timestamptz not null,
    ended_at   timestamptz,
    error      text,
    check ((state = 'running') = (ended_at is null))
);
create index on tidemark.run (name, id);
create index on tidemark.run (started_at);
create index on tidemark.run (resumes) where resumes is not null;
-- These keep the page and the metrics as quick after a million runs as after ten.
create index on tidemark.run (name, run_date, id) where is_job and verb = 'run';
create index on tidemark.run (name, id) where verb = 'run' and state = 'succeeded';
create index on tidemark.run (name, run_date) where verb = 'run' and state in ('failed', 'interrupted');
create index on tidemark.run (id) where state in ('failed', 'interrupted');

create table tidemark.run_step (
    id            bigint generated always as identity primary key,
    run           bigint      not null references tidemark.run on delete cascade,
    -- Unique within a job, and the same in every run of it.
    name          text        not null,
    verb          text        not null,
    load          text,
    state         text        not null check (state in ('running', 'succeeded', 'failed', 'skipped')),
    started_at    timestamptz not null,
    ended_at      timestamptz,
    -- These commit with each batch, so they are true of a step that was killed.
    batches       integer     not null default 0,
    rows_read     bigint      not null default 0,
    rows_inserted bigint      not null default 0,
    rows_updated  bigint      not null default 0,
    rows_deleted  bigint      not null default 0,
    error         text,
    unique (run, name)
);
create index on tidemark.run_step (load, verb, id);

-- Kept apart from the runs, which are pruned.
create table tidemark.freshness (
    load         text primary key,
    succeeded_at timestamptz not null
);

-- A run holds this advisory lock for as long as its process can reach the warehouse.
create function tidemark.lock_run(run bigint) returns boolean language sql
    return pg_try_advisory_lock(1953328385, (run % 2147483647)::integer);

create function tidemark.is_alive(run bigint) returns boolean language sql
    return exists (select from pg_locks
        where locktype = 'advisory' and granted and classid = 1953328385 and objsubid = 2
          and objid = (run % 2147483647)::oid
          and database = (select oid from pg_database where datname = current_database()));

-- The state of a run or of one of its steps. A process that died could not record that it did.
create function tidemark.state(recorded text, run bigint) returns text language sql
    return case when recorded <> 'running' or tidemark.is_alive(run) then recorded else 'interrupted' end;

create view tidemark.runs as
select r.id, r.name, r.is_job, r.verb, r.trigger, tidemark.state(r.state, r.id) as state,
    r.run_date, r.started_at, r.ended_at, r.resumes, r.process,
    s.rows_read, s.rows_inserted, s.rows_updated, s.rows_deleted, r.error
from tidemark.run r, lateral (
    select coalesce(sum(rows_read), 0)::bigint as rows_read, coalesce(sum(rows_inserted), 0)::bigint as rows_inserted,
        coalesce(sum(rows_updated), 0)::bigint as rows_updated, coalesce(sum(rows_deleted), 0)::bigint as rows_deleted
    from tidemark.run_step where run = r.id) s;

create table tidemark.event (
    id      bigint generated always as identity primary key,
    at      timestamptz not null default clock_timestamp(),
    name    text        not null,
    level   text        not null check (level in ('info', 'warning', 'error')),
    job     text,
    load    text,
    message text        not null,
    detail  jsonb       not null default '{}'
);

create index on tidemark.event (load, id);
create index on tidemark.event (id) where level <> 'info';
create index on tidemark.event (id) where name <> 'run.succeeded';

create view tidemark.events as select id, at, name, level, job, load, message, detail from tidemark.event;
