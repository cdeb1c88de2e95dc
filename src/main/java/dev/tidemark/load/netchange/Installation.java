package dev.tidemark.load.netchange;

import dev.tidemark.Failure;
import dev.tidemark.database.DatabaseFailure;
import dev.tidemark.load.LoadRun;
import dev.tidemark.load.Piece;
import java.time.Duration;
import java.util.List;
import java.util.stream.Collectors;

/** Puts a capture into the source, and takes it out. */
record Installation(NetChangeRun attempt) {
    private static final Duration PATIENCE = Duration.ofSeconds(10);
    private static final String NOT_PERMITTED = "42501";

    private String statements() {
        return new CaptureScript(attempt.capture)
                .install(attempt.source.one("select current_user", row -> row.text(1)));
    }

    String script() {
        return """
                -- The capture of a Tidemark load. Run it as the tables' owner; it is safe to repeat.
                -- If a table is busy it gives up at once, so that the application does not queue behind it.
                -- To remove it: %s;
                begin;
                set local lock_timeout = '200ms';

                %s

                commit;
                """.formatted(removal(attempt.capture.names()), statements());
    }

    Piece install() {
        return Piece.bookkeeping("install the capture", () -> {
            boolean needed = !isComplete();
            if (needed) {
                change(
                        attempt.run,
                        statements(),
                        "Give a DBA the output of: tidemark capture sql " + attempt.load.name());
            }
            attempt.run.report("%s in the schema %s, on %s."
                    .formatted(
                            needed ? "Capture is installed" : "Capture was already installed",
                            attempt.capture.names().schema(),
                            attempt.capture.watches().stream()
                                    .map(watch -> watch.table().toString())
                                    .distinct()
                                    .collect(Collectors.joining(", "))));
        });
    }

    private boolean isComplete() {
        CaptureState found = CaptureState.of(attempt.source, attempt.capture);
        return attempt.queue.exists()
                && found.uncaptured().isEmpty()
                && found.withoutTruncateTrigger().isEmpty()
                && !hasLeftovers();
    }

    /** Whether triggers remain from exports that are gone. */
    boolean hasLeftovers() {
        List<String> functions = attempt.capture.functions();
        return attempt.source.test(
                "select exists (select from pg_proc where pronamespace = to_regnamespace(?) and proname <> all(?))",
                attempt.capture.names().schema(),
                functions);
    }

    static Piece remove(LoadRun run) {
        return Piece.bookkeeping("remove the capture", () -> {
            String removal = removal(CaptureNames.of(run));
            change(run, removal, "Ask a DBA to run: " + removal);
            run.report("No capture is left in " + run.sourceDatabase().name() + ". The targets keep their rows.");
        });
    }

    private static String removal(CaptureNames names) {
        return "drop schema if exists " + names.schema() + " cascade";
    }

    private static void change(LoadRun run, String statements, String withoutRights) {
        var source = run.connect(run.sourceDatabase(), false);
        try {
            source.changeSchema(PATIENCE, () -> source.execute(statements));
        } catch (DatabaseFailure failure) {
            throw switch (failure.state()) {
                case DatabaseFailure.LOCK_NOT_AVAILABLE ->
                    new Failure(
                            "a long transaction in " + run.sourceDatabase().name() + " holds a lock on one of the"
                                    + " tables. Nothing was changed. Try again when it has ended.",
                            failure);
                case NOT_PERMITTED -> failure.adding("Nothing was changed. " + withoutRights);
                default -> failure;
            };
        }
    }
}
