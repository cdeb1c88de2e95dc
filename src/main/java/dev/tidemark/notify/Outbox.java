package dev.tidemark.notify;

import dev.tidemark.config.Config;
import dev.tidemark.database.Session;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The queue of alerts in the warehouse, and the filters that fill it. */
public record Outbox(Session warehouse) {
    /**
     * What waits for one receiver.
     *
     * @param error why the last try failed, if it did
     * @param dueAt when the next try may begin
     */
    public record Backlog(
            Receiver receiver,
            long alerts,
            @Nullable Instant oldest,
            @Nullable String error,
            @Nullable Instant dueAt) {

        public boolean isDue(Instant now) {
            return dueAt != null && !dueAt.isAfter(now);
        }
    }

    /** Makes the warehouse queue alerts for these receivers from now on. It writes only when the file has changed. */
    public void subscribe(Config config, List<Receiver> receivers) {
        String file = config.file().toString();
        List<Filter> filters =
                receivers.stream().flatMap(one -> one.filters.stream()).toList();
        List<String> ids = filters.stream().map(Filter::id).toList();
        Set<String> known = new HashSet<>(
                warehouse.list("select id from tidemark.alert_filter where config = ?", row -> row.text(1), file));
        if (known.equals(new HashSet<>(ids))) {
            return;
        }
        warehouse.transaction(() -> {
            warehouse.execute("lock table tidemark.alert_filter in share row exclusive mode");
            List<String> gone = warehouse.list("""
                    with gone as (delete from tidemark.alert_filter where config = ? and id <> all (?) returning *)
                    select distinct unnest(replaces || id) from gone
                    """, row -> row.text(1), file, ids);
            for (Filter filter : filters) {
                warehouse.execute("""
                        insert into tidemark.alert_filter (config, id, events, jobs, loads, replaces) values (?, ?, ?, ?, ?, ?)
                        on conflict (config, id) do update set seen_at = now()
                        """, file, filter.id(), filter.events(), filter.jobs(), filter.loads(), gone);
            }
            handOver();
        });
    }

    /** Notes, once a day, that the file is still in use. The filters of one that was moved or deleted lapse. */
    public void tidy(Config config) {
        if (warehouse.execute(
                        "update tidemark.alert_filter set seen_at = now() where config = ? and seen_at < now() - interval '1 day'",
                        config.file().toString())
                > 0) {
            warehouse.execute("delete from tidemark.alert_filter where seen_at < now() - interval '90 days'");
        }
        handOver();
    }

    /**
     * Passes the alerts of filters that are gone to those that replaced them, so that correcting an address loses
     * none. Senders do it too, for the alerts of a batch that was open during the edit.
     */
    private void handOver() {
        warehouse.execute("""
                with orphan as (
                    delete from tidemark.alert a
                    where not exists (select from tidemark.alert_filter f where f.id = a.filter) returning *)
                insert into tidemark.alert (filter, id, at, name, level, job, load, message, detail)
                select f.id, o.id, o.at, o.name, o.level, o.job, o.load, o.message, o.detail
                from orphan o join tidemark.alert_filter f
                    on o.filter = any (f.replaces) and tidemark.wants(f, o.name, o.job, o.load, o.detail)
                on conflict do nothing
                """);
    }

    public List<Backlog> backlogs(List<Receiver> receivers) {
        return receivers.stream().map(this::backlog).toList();
    }

    Backlog backlog(Receiver receiver) {
        // An alert that was never refused waits for the receiver, whose latest postponement counts for all of them.
        return warehouse.one(
                """
                select count(distinct id), min(at), (array_agg(error order by due_at desc))[1],
                    least(max(due_at) filter (where not refused), min(due_at) filter (where refused))
                from tidemark.alert where filter = any (?)
                """,
                row -> new Backlog(
                        receiver, row.number(1), row.instantOrNull(2), row.textOrNull(3), row.instantOrNull(4)),
                receiver.filterIds());
    }
}
