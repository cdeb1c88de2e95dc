-- What operators change without touching the file: settings and overrides.

-- What the configuration has, so that the functions below can refuse what it has not. Every command refreshes it.
create table tidemark.declaration (
    config text not null,
    kind   text not null check (kind in ('job', 'setting')),
    name   text not null,
    -- A job's window loads; or the pattern of a setting's values and an example of one.
    detail text[] not null,
    primary key (kind, name)
);

create table tidemark.setting (
    name   text primary key,
    value  text        not null,
    set_by text        not null,
    set_at timestamptz not null default clock_timestamp()
);

create view tidemark.settings as select name, value, set_by, set_at from tidemark.setting;

create function tidemark.set_setting(name text, value text, set_by text default null) returns void
language plpgsql security definer set search_path = pg_catalog, pg_temp as $$
#variable_conflict use_column
declare
    shape text[] := (select d.detail from tidemark.declaration d where d.kind = 'setting' and d.name = set_setting.name);
begin
    if shape is null then
        raise invalid_parameter_value using message = format('unknown setting %L', name),
            hint = 'A setting is a property of the configuration, or LOAD.batch_size and the like.';
    elsif value is null then
        delete from tidemark.setting s where s.name = set_setting.name;
    elsif value !~ ('^(' || shape[1] || ')$') then
        raise invalid_parameter_value using message = format('%L is not a value for %s', value, name),
            hint = format('Write it like %s.', shape[2]);
    else
        insert into tidemark.setting (name, value, set_by)
        values (set_setting.name, set_setting.value, coalesce(set_setting.set_by, session_user))
        on conflict (name) do update set value = excluded.value, set_by = excluded.set_by, set_at = excluded.set_at;
    end if;
end $$;

create table tidemark.override (
    id           bigint generated always as identity primary key,
    job          text        not null,
    step         text        not null,
    from_time    timestamptz not null check (from_time >= '0001-01-02Z'),
    before_time  timestamptz not null check (before_time < '9999-12-31Z'),
    only_window  boolean     not null,
    keep         boolean     not null,
    allow_shrink boolean     not null,
    reason       text,
    set_by       text        not null,
    set_at       timestamptz not null default clock_timestamp(),
    state        text        not null default 'waiting' check (state in ('waiting', 'used', 'replaced', 'cleared')),
    -- The first attempt of the last run that loaded the window. That run uses the override up once it succeeds.
    applied_in   bigint,
    used_by_run  bigint,
    ended_at     timestamptz,
    check (from_time < before_time),
    check ((state = 'waiting') = (ended_at is null))
);
create unique index on tidemark.override (job, step) where state = 'waiting';

create view tidemark.overrides as
select id, job, step, from_time, before_time, only_window, keep, allow_shrink, state, reason, set_by, set_at,
    used_by_run, ended_at
from tidemark.override;

-- Gives the number of overrides set: one for each window load.
create function tidemark.set_override(job text, from_time timestamptz, before_time timestamptz default null,
    step text default null, only_window boolean default false, keep boolean default false,
    allow_shrink boolean default false, reason text default null, set_by text default null) returns integer
language plpgsql security definer set search_path = pg_catalog, pg_temp as $$
declare
    steps text[] := (select d.detail from tidemark.declaration d where d.kind = 'job' and d.name = job);
    upto timestamptz := coalesce(before_time, clock_timestamp());
    who text := coalesce(set_by, session_user);
begin
    if steps is null then
        raise invalid_parameter_value using message = format('unknown job %L', job);
    elsif cardinality(steps) = 0 then
        raise invalid_parameter_value using message = format('the job %s has no window load to override', job);
    elsif step <> all (steps) then
        raise invalid_parameter_value using message = format('unknown step %L', step),
            hint = format('The window loads of %s are %s.', job, array_to_string(steps, ', '));
    elsif from_time is null or from_time < '0001-01-02Z' or upto >= '9999-12-31Z' then
        raise invalid_parameter_value using message = 'the window must begin and end in the years 1 to 9999';
    elsif from_time >= upto then
        raise invalid_parameter_value using message = format('from (%s) is not before before (%s)', from_time, upto);
    end if;
    if step is not null then
        steps := array[step];
    end if;

    -- Two callers at once take turns, so that the second replaces the first.
    perform from tidemark.declaration d where d.kind = 'job' and d.name = job for update;
    update tidemark.override o set state = 'replaced', ended_at = clock_timestamp()
    where o.job = set_override.job and o.step = any (steps) and o.state = 'waiting';
    with made as (
        insert into tidemark.override as o (job, step, from_time, before_time, only_window, keep, allow_shrink, reason, set_by)
        select job, one, from_time, upto, only_window is true, keep is true, allow_shrink is true, reason, who
        from unnest(steps) one
        returning o.id, o.step as load)
    insert into tidemark.event (name, level, job, load, message, detail)
    select 'override.set', 'info', job, made.load,
        format('%s set an override of [%s, %s)%s', who, from_time, upto, coalesce(': ' || reason, '.')),
        jsonb_build_object('override', made.id, 'from', from_time, 'before', upto)
    from made;
    return cardinality(steps);
end $$;

revoke execute on function tidemark.set_setting, tidemark.set_override from public;
