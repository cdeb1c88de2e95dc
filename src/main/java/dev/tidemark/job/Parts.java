package dev.tidemark.job;

import dev.tidemark.database.Dialect;
import dev.tidemark.load.Kind;
import java.util.List;

/** The kinds of load and the database engines that this build has. */
public record Parts(List<Kind> kinds, List<Dialect> dialects) {}
