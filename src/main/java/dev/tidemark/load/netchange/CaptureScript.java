package dev.tidemark.load.netchange;

import static java.util.stream.Collectors.joining;

import dev.tidemark.database.Column;
import dev.tidemark.database.Quote;
import java.util.ArrayList;
import java.util.List;

/**
 * The SQL that installs a capture. Each part acts only where something is missing: to touch a trigger that is in order
 * would look like a gap in the capture, and cost a refresh.
 *
 * <p>Sources keep what this creates, and runs compare the functions with it, so a change to either is a new {@link
 * #FORMAT}.
 */
final class CaptureScript {
    private static final int FORMAT = 1;

    private static final String QUEUE = """
            begin
                if obj_description(to_regclass(%2$s), 'pg_class') is distinct from %4$s then
                    drop table if exists %1$s, %5$s cascade;
                    -- No index and no constraint: nothing here can refuse or delay a write.
                    create table %1$s (%3$s, unkeyed oid, queued_at timestamptz default now())
                        with (autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 10000);
                    alter table %1$s replica identity full;
                    comment on table %1$s is %4$s;
                end if;
                create table if not exists %5$s (one boolean primary key default true check (one), batch uuid);
                insert into %5$s default values on conflict do nothing;
            end""";

    private static final String UNKEYED_BODY = """
            begin
                insert into %s (unkeyed) values (tg_relid);
                return null;
            end""";

    /** The inner block writes nothing unless it fails, so it costs the application no subtransaction ID. */
    private static final String KEYED_BODY = """
            declare
                %2$s
            begin
                begin
                    %3$s
                exception when others then
                    -- The key was renamed or retyped. The write goes ahead, and the next run asks for a refresh.
                    insert into %1$s (unkeyed) values (tg_relid);
                    return null;
                end;
                if (%5$s) is not null then
                    insert into %1$s values (%5$s);
                end if;
                if (%4$s) is not null and (%4$s) is distinct from (%5$s) then
                    insert into %1$s values (%4$s);
                end if;
                return null;
            end""";

    private static final String FUNCTION = """
            declare
                body text := %3$s;
            begin
                if not exists (select from pg_proc where oid = to_regprocedure(%2$s) and prosrc = body and prosecdef) then
                    execute format('create or replace function %%s returns trigger language plpgsql security definer '
                        'set search_path = pg_catalog, pg_temp as %%L', %2$s, body);
                    -- Whoever adds a partition needs this. Without USAGE on the schema, it allows nothing else.
                    grant execute on function %1$s to public;
                end if;
            end""";

    /** Partitions inherit a row trigger, but none for TRUNCATE. Children by plain inheritance get neither. */
    private static final String TRIGGERS = """
            declare
                member record;
            begin
                for member in
                    with recursive tree (oid, depth) as (
                        select %1$s::regclass::oid, 0
                        union all select inhrelid, depth + 1 from pg_inherits join tree on inhparent = tree.oid)
                    select oid::regclass as name, t.* from tree join pg_class using (oid), (values
                        (%2$s, 'insert or update or delete', 'row', %3$s),
                        (%4$s, 'truncate', 'statement', %5$s)) t (trigger, events, level, function)
                    where level = 'row' or relkind = 'r' order by depth
                loop
                    if not exists (select from pg_trigger where tgrelid = member.name and tgname = member.trigger) then
                        -- The condition is always true. It keeps the queue from being dropped under the trigger.
                        execute format('create trigger %%I after %%s on %%s for each %%s when (%%L::regclass is not null) '
                            'execute function %%s', member.trigger, member.events, member.name, member.level,
                            %6$s, member.function);
                    end if;
                    if exists (select from pg_trigger
                            where tgrelid = member.name and tgname = member.trigger and tgenabled <> 'A') then
                        execute format('alter table %%s enable always trigger %%I', member.name, member.trigger);
                    end if;
                end loop;
            end""";

    private static final String QUEUE_TRIGGER = """
            begin
                if not exists (select from pg_trigger where tgrelid = %2$s::regclass and tgname = 'emptied') then
                    create trigger emptied after truncate on %1$s execute function %3$s;
                end if;
            end""";

    private static final String LEFTOVERS = """
            declare
                unused record;
            begin
                for unused in select oid::regprocedure as function from pg_proc
                        where pronamespace = %s::regnamespace and proname <> all (%s) loop
                    execute format('drop function %%s cascade', unused.function);
                end loop;
                for unused in select tgname, tgrelid::regclass from pg_trigger
                        where tgfoid = %s::regprocedure and tgname <> all (%s) and tgname <> 'emptied' loop
                    execute format('drop trigger %%I on %%s', unused.tgname, unused.tgrelid);
                end loop;
            end""";

    private final Capture capture;
    private final String queue;

    CaptureScript(Capture capture) {
        this.capture = capture;
        this.queue = capture.names().queue();
    }

    /** Statements for one transaction. {@code reader} is the role that runs connect as. */
    String install(String reader) {
        CaptureNames names = capture.names();
        String columns = Column.definitions(capture.queueKey());
        String about = "Changed keys for the Tidemark load " + names.load() + ", format " + FORMAT + ": " + columns;
        List<String> parts = new ArrayList<>();
        parts.add("create schema if not exists " + names.schema() + ";");
        parts.add(block(QUEUE.formatted(queue, Quote.literal(queue), columns, Quote.literal(about), names.position())));
        parts.add("""
                grant usage on schema %2$s to %1$s;
                grant select, delete on %3$s to %1$s;
                grant select, update on %4$s to %1$s;""".formatted(Quote.name(reader), names.schema(), queue, names.position()));
        parts.add(function(Capture.UNKEYED, UNKEYED_BODY.formatted(queue)));
        parts.add(block(QUEUE_TRIGGER.formatted(queue, Quote.literal(queue), names.function(Capture.UNKEYED))));
        for (Watch watch : capture.watches()) {
            parts.add(function(watch.function(), body(watch)));
            parts.add(block(TRIGGERS.formatted(
                    Quote.literal(watch.table().sql()),
                    Quote.literal(names.rowTrigger(watch)),
                    Quote.literal(names.function(watch.function())),
                    Quote.literal(names.truncateTrigger(watch)),
                    Quote.literal(names.function(Capture.UNKEYED)),
                    Quote.literal(queue))));
        }
        parts.add(block(LEFTOVERS.formatted(
                Quote.literal(names.schema()),
                Quote.array(capture.functions()),
                Quote.literal(names.function(Capture.UNKEYED)),
                Quote.array(
                        capture.watches().stream().map(names::truncateTrigger).toList()))));
        return String.join("\n\n", parts);
    }

    /** The source of the function that a table's row trigger calls. */
    String body(Watch watch) {
        if (!watch.keyed()) {
            return UNKEYED_BODY.formatted(queue);
        }
        List<String> declarations = new ArrayList<>();
        List<String> readings = new ArrayList<>();
        for (int i = 0; i < watch.columns().size(); i++) {
            Column queued = capture.queueKey().get(i);
            declarations.add("old_%1$s %2$s; new_%1$s %2$s;".formatted(queued.name(), queued.type()));
            readings.add("old_%1$s := old.%2$s; new_%1$s := new.%2$s;"
                    .formatted(queued.name(), Quote.name(watch.columns().get(i))));
        }
        return KEYED_BODY.formatted(
                queue,
                String.join(" ", declarations),
                String.join(" ", readings),
                variables("old_"),
                variables("new_"));
    }

    private String variables(String prefix) {
        return capture.queueKey().stream().map(column -> prefix + column.name()).collect(joining(", "));
    }

    private String function(String name, String body) {
        String function = capture.names().function(name);
        return block(FUNCTION.formatted(function, Quote.literal(function), Quote.dollars(body)));
    }

    private static String block(String code) {
        return "do " + Quote.dollars("\n" + code + "\n") + ";";
    }
}
