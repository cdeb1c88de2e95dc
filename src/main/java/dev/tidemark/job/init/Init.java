package dev.tidemark.job.init;

import dev.tidemark.Console;
import dev.tidemark.Failure;
import dev.tidemark.Misuse;
import dev.tidemark.Words;
import dev.tidemark.config.Config;
import dev.tidemark.config.Placeholders;
import dev.tidemark.database.Database;
import dev.tidemark.database.DatabaseFailure;
import dev.tidemark.database.Databases;
import dev.tidemark.database.Dialect;
import dev.tidemark.database.Postgres;
import dev.tidemark.database.Session;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Writes a first configuration. It only reads the databases, and never replaces a file. */
public record Init(List<Dialect> dialects, Placeholders placeholders, Console console) {
    private static final String EMBEDDED = "embedded";

    /**
     * What was written.
     *
     * @param holdsPassword if so, only its owner can read the file
     */
    public record Written(String file, long windows, long mirrors, List<String> leftOut, boolean holdsPassword) {}

    public Written write(Path file, Optional<String> sourceUrl, Optional<String> warehouseUrl) {
        if (Files.exists(file, LinkOption.NOFOLLOW_LINKS)) {
            throw new Failure(file + " exists already, and was left as it is. Name another file with --config.");
        }
        String warehouse = warehouseUrl.orElse(EMBEDDED);
        Optional<Database> external = Optional.of(warehouse)
                .filter(url -> !url.equals(EMBEDDED))
                .map(url -> database("warehouse", url, List.of(new Postgres())));
        boolean secret = Stream.concat(sourceUrl.stream(), Stream.of(warehouse)).anyMatch(Init::holdsPassword);
        if (sourceUrl.isEmpty()) {
            create(file, Draft.starter(warehouse), secret);
            return new Written(file.toString(), 0, 1, List.of(), secret);
        }
        Proposals proposals = Proposals.of(database("source", sourceUrl.get(), dialects));
        Set<String> occupied = external.map(this::occupiedSchemas).orElse(Set.of());
        create(file, Draft.of(warehouse, sourceUrl.get(), proposals, occupied), secret);
        return new Written(
                file.toString(),
                proposals.count(Proposal.WINDOW),
                proposals.count(Proposal.MIRROR),
                proposals.leftOut(),
                secret);
    }

    private Database database(String role, String url, List<Dialect> engines) {
        try {
            return Databases.at(role, placeholders.url(url), engines, Config.UTC, false);
        } catch (Misuse misuse) {
            throw new Misuse("--" + role + ": " + misuse.getMessage());
        }
    }

    private static boolean holdsPassword(String url) {
        return Placeholders.ENV.matcher(url).replaceAll("").matches("(?is).*(password=[^&]|://[^/@:]*:[^/]+@).*");
    }

    private Set<String> occupiedSchemas(Database warehouse) {
        try (Session session = warehouse.connect(true, statement -> {})) {
            return Set.copyOf(session.list(
                    "select nspname from pg_namespace n where exists (select from pg_class where relnamespace = n.oid)",
                    row -> row.text(1)));
        } catch (DatabaseFailure failure) {
            console.line("warning: " + Words.sentence(String.valueOf(failure.getMessage()))
                    + " So the targets were named without seeing which tables it has.");
            return Set.of();
        }
    }

    private static void create(Path file, String text, boolean secret) {
        try {
            Files.createDirectories(file.toAbsolutePath().resolveSibling(""));
            // Made with its permissions, so that there is no moment at which another user could open it.
            Files.createFile(
                    file,
                    PosixFilePermissions.asFileAttribute(
                            PosixFilePermissions.fromString(secret ? "rw-------" : "rw-rw-rw-")));
            Files.writeString(file, text);
        } catch (IOException e) {
            throw new Failure(
                    file + " cannot be written (" + e.getClass().getSimpleName() + ": " + e.getMessage()
                            + "). Name another place with --config.",
                    e);
        }
    }
}
