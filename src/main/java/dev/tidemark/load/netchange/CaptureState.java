package dev.tidemark.load.netchange;

import dev.tidemark.database.Session;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * A capture as it stands in the source.
 *
 * @param empty the seals of the tables that have no row stored
 */
record CaptureState(List<Seal> seals, Set<Seal> empty) {
    /** A catalogue row's {@code xmin} changes with every edit, also one that was undone by the next. */
    private static final String SEALS = """
            with recursive tree (oid) as (
                select to_regclass(?)::oid union select inhrelid from pg_inherits join tree on inhparent = tree.oid),
            firing as (
                select t.tgrelid, t.tgname, p.prosrc, concat_ws(':', t.oid, t.xmin, p.xmin) as version
                from tree join pg_trigger t on t.tgrelid = tree.oid join pg_proc p on p.oid = t.tgfoid
                where t.tgenabled = 'A' and p.prosecdef)
            select format('%s.%I', c.relnamespace::regnamespace, c.relname),
                coalesce((select version from firing where tgrelid = c.oid and tgname = ? and prosrc = ?), ''),
                coalesce((select version from firing where tgrelid = c.oid and tgname = ?), ''),
                c.relfilenode::bigint, a.names, a.versions, pg_relation_size(c.oid) = 0
            from tree join pg_class c using (oid), lateral (
                select array_agg(case when attisdropped then '' else attname::text end order by attnum) as names,
                    array_agg(xmin::text order by attnum) as versions
                from pg_attribute where attrelid = c.oid and attnum > 0) a
            order by 1
            """;

    static CaptureState of(Session source, Capture capture) {
        List<Seal> seals = new ArrayList<>();
        Set<Seal> empty = new HashSet<>();
        var script = new CaptureScript(capture);
        for (Watch watch : capture.watches()) {
            seals.addAll(source.list(
                    SEALS,
                    row -> {
                        var seal = new Seal(
                                watch.tag(),
                                row.text(1),
                                row.text(2),
                                row.text(3),
                                row.number(4),
                                row.texts(5),
                                row.texts(6));
                        if (row.flag(7)) {
                            empty.add(seal);
                        }
                        return seal;
                    },
                    watch.table().sql(),
                    capture.names().rowTrigger(watch),
                    script.body(watch),
                    capture.names().truncateTrigger(watch)));
        }
        return new CaptureState(seals, empty);
    }

    /** The tables whose changes are not being captured. */
    List<String> uncaptured() {
        return seals.stream()
                .filter(seal -> seal.rowTrigger().isEmpty())
                .map(Seal::table)
                .distinct()
                .toList();
    }

    /** The tables that have no trigger for TRUNCATE, such as a partition made since the capture was installed. */
    List<String> withoutTruncateTrigger() {
        return seals.stream()
                .filter(seal -> seal.storage() != 0 && seal.truncateTrigger().isEmpty())
                .map(Seal::table)
                .distinct()
                .toList();
    }

    /** How a change may have been missed since the source was as {@code before}. */
    Optional<String> gapSince(List<Seal> before) {
        for (Seal now : seals) {
            Optional<Seal> then = before.stream().filter(now::isOf).findFirst();
            Optional<String> gap = then.flatMap(now::brokenSince);
            if (gap.isPresent()) {
                return gap;
            }
            boolean watched = before.stream().anyMatch(seal -> seal.watch().equals(now.watch()));
            if (then.isEmpty() && !(watched && empty.contains(now))) {
                return Optional.of(now.table() + " is new to the capture, and may have come with rows");
            }
        }
        return before.stream()
                .filter(then -> seals.stream().anyMatch(now -> now.watch().equals(then.watch())))
                .filter(then -> seals.stream().noneMatch(then::isOf))
                .map(then -> "the partition " + then.table() + " was detached or dropped")
                .findFirst();
    }
}
