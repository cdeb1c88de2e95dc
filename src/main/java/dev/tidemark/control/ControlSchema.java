package dev.tidemark.control;

import dev.tidemark.Failure;
import dev.tidemark.database.Session;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Objects;

/** Creates the schema {@code tidemark} and brings it up to this release's version, in one transaction. */
public final class ControlSchema {
    /** The scripts of each version, from version 1. A released version is never edited: add the next. */
    private static final List<List<String>> VERSIONS = List.of(List.of(
            "runs.sql",
            "overrides.sql",
            "targets.sql",
            "deliveries.sql",
            "postings.sql",
            "files.sql",
            "windows.sql",
            "net-change.sql",
            "run_ids.sql",
            "queue.sql",
            "notify.sql"));

    private static final int OLDEST_SERVER = 15;

    private ControlSchema() {}

    public static void migrate(Session warehouse) {
        if (version(warehouse) == VERSIONS.size()) {
            return;
        }
        if (warehouse.number("select current_setting('server_version_num')::int / 10000") < OLDEST_SERVER) {
            throw new Failure("the warehouse must be PostgreSQL " + OLDEST_SERVER + " or newer.");
        }
        // Taken before the transaction begins, so that it sees the tables of whoever held the lock.
        Locks.take(warehouse, "control schema", holder -> {});
        try {
            warehouse.transaction(() -> {
                for (int version = version(warehouse); version < VERSIONS.size(); version++) {
                    if (version == 0) {
                        create(warehouse);
                    }
                    VERSIONS.get(version).forEach(name -> warehouse.execute(script(ControlSchema.class, name)));
                    warehouse.execute("insert into tidemark.version (version) values (?)", version + 1);
                }
            });
        } finally {
            Locks.release(warehouse, "control schema");
        }
    }

    private static void create(Session warehouse) {
        // CREATE SCHEMA IF NOT EXISTS needs the right to create one, even when a DBA has made it already.
        if (warehouse.test("select to_regnamespace('tidemark') is null")) {
            warehouse.execute("create schema tidemark");
        }
        warehouse.execute("create table tidemark.version"
                + " (version integer primary key, applied_at timestamptz not null default now())");
    }

    private static int version(Session warehouse) {
        if (warehouse.test("select to_regclass('tidemark.version') is null")) {
            return 0;
        }
        int version = (int) warehouse.number("select max(version) from tidemark.version");
        if (version > VERSIONS.size()) {
            throw new Failure("the warehouse's schema tidemark is at version " + version + ", and this release knows "
                    + VERSIONS.size() + ". Nothing was changed. Use the newer Tidemark that wrote it.");
        }
        return version;
    }

    /** The text of a SQL resource that lies beside a class. */
    public static String script(Class<?> beside, String name) {
        try (InputStream in = Objects.requireNonNull(beside.getResourceAsStream(name), name)) {
            return new String(in.readAllBytes(), StandardCharsets.UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
