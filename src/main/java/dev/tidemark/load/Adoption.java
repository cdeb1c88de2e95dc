package dev.tidemark.load;

import java.time.Instant;
import java.util.Optional;

/** How far an existing target is already loaded, as {@code adopt} was told. */
public record Adoption(Optional<Instant> mark, Optional<Long> throughRunId) {}
