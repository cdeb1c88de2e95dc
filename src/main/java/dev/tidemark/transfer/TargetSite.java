package dev.tidemark.transfer;

import dev.tidemark.Console;
import dev.tidemark.database.Session;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * Where and for whom targets are written.
 *
 * @param newColumns the load's choice, if it made one
 * @param schemaChanged logs a change, in the transaction that makes it
 */
public record TargetSite(
        Session warehouse,
        String load,
        Optional<NewColumns> newColumns,
        Console console,
        Consumer<String> schemaChanged) {}
