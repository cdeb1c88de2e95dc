-- What daemons share: each schedule's next tick, the paused jobs, and the run queue.

create table tidemark.schedule (
    job        text primary key,
    config     text not null,
    -- The cron lines and their zone. When these change, next_tick starts from the moment that a daemon read them.
    definition text not null,
    -- In the past while a tick is owed. NULL after a pause, or when the schedule has run out.
    next_tick  timestamptz
);

create table tidemark.pause (
    job       text primary key,
    paused_at timestamptz not null,
    paused_by text        not null
);

create table tidemark.queue (
    id            bigint generated always as identity primary key,
    name          text        not null,
    trigger       text        not null check (trigger in ('schedule', 'watch', 'then', 'file', 'jmx')),
    -- Nobody asked for this very run: it merges with its like, and waits while its job is paused.
    automatic     boolean     not null generated always as (trigger in ('schedule', 'watch', 'then')) stored,
    queued_at     timestamptz not null,
    tick          timestamptz check ((tick is not null) = (trigger = 'schedule')),
    -- The trigger file's name in the folder `queued`.
    file          text unique check ((file is not null) = (trigger = 'file')),
    run_date      date,
    reload_from   timestamptz,
    reload_before timestamptz check (reload_before is null or reload_from is not null),
    -- The latest attempt. Not a foreign key: that run may be pruned first.
    run           bigint,
    -- How many attempts ended without a word.
    takeovers     integer     not null default 0,
    outcome       text check (outcome in ('succeeded', 'failed')),
    error         text,
    -- Whether the trigger file has moved on to done or failed.
    answered      boolean     not null default false,
    unique (name, tick)
);
create unique index queue_merges on tidemark.queue (name, trigger, run_date) nulls not distinct
    where automatic and run is null and outcome is null;
create index on tidemark.queue (name, id) where outcome is null;
create index on tidemark.run (name) where state = 'running';

-- Of each job or load that is not running, the entry whose turn it is. One whose run died comes first.
create view tidemark.claimable as
select distinct on (q.name) q.id, q.name
from tidemark.queue q
where q.outcome is null
  and not (q.automatic and exists (select from tidemark.pause where job = q.name))
  and not exists (select from tidemark.run r
      where r.name = q.name and r.state = 'running' and r.verb in ('run', 'reload') and tidemark.is_alive(r.id))
order by q.name, q.run is null, q.id;

-- Queues the tick that is due, if one is. Of the daemons that call this for one tick, the first moves next_tick on and
-- the rest find nothing due. It moves past every tick up to `at`, so those that were missed make one run.
create function tidemark.tick(job text, at timestamptz, following timestamptz) returns void language sql as $$
    with due as (
        select s.job, s.next_tick from tidemark.schedule s
        where s.job = tick.job and s.next_tick <= tick.at and not exists (select from tidemark.pause p where p.job = s.job)
        for update
    ), moved as (
        update tidemark.schedule s set next_tick = tick.following from due where s.job = due.job
    )
    insert into tidemark.queue (name, trigger, queued_at, tick)
    select due.job, 'schedule', tick.at, due.next_tick from due
    on conflict do nothing;
$$;

-- The loads that have `fresh_within`.
create table tidemark.lapse (
    load           text primary key,
    -- When a daemon first read it, which a load that has never succeeded is measured from.
    expected_since timestamptz not null,
    -- The start of the lapse that `load.stale` was last logged for.
    logged_for     timestamptz
);

-- For pruning.
create index on tidemark.event (at);
create index on tidemark.queue (queued_at);
