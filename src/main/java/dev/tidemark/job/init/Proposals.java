package dev.tidemark.job.init;

import dev.tidemark.Failure;
import dev.tidemark.config.Placeholders;
import dev.tidemark.database.Database;
import dev.tidemark.database.DatabaseFailure;
import dev.tidemark.database.Inventory;
import dev.tidemark.database.Session;
import dev.tidemark.database.Source;
import java.util.ArrayList;
import java.util.List;

/**
 * What to do with each table of a source.
 *
 * @param leftOut for each table that gets no load, why, and what to do about it
 */
record Proposals(String database, List<Proposal> loads, List<String> leftOut) {
    static Proposals of(Database database) {
        try (Session session = database.connect(true, statement -> {})) {
            Inventory inventory = database.dialect().inventory(session);
            var proposals = new Proposals(inventory.database(), new ArrayList<>(), new ArrayList<>());
            Source source = database.dialect().source(session);
            inventory.tables().forEach(table -> proposals.add(table, source, inventory));
            if (proposals.loads.isEmpty()) {
                throw new Failure("the source (%s) has no table that this user can read. Nothing was written.\n%s"
                        .formatted(database.identity(), String.join("\n", proposals.leftOut))
                        .strip());
            }
            return proposals;
        }
    }

    private void add(Inventory.Table table, Source source, Inventory inventory) {
        try {
            Proposal proposal = Proposal.of(table, source);
            if (Placeholders.ENV.matcher(proposal.settings().toString()).find()) {
                leftOut.add(table.name() + ": a name in it would read the environment. Load it through a view.");
            } else {
                loads.add(proposal);
            }
        } catch (DatabaseFailure failure) {
            if (failure.passes()) {
                throw failure;
            }
            leftOut.add((table.name() + ": " + failure.reason() + " "
                            + String.join(
                                    " ", inventory.grants(failure, table.name().sql())))
                    .strip());
        }
    }

    long count(String kind) {
        return loads.stream().filter(load -> load.kind().equals(kind)).count();
    }
}
