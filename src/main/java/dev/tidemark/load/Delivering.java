package dev.tidemark.load;

import java.util.List;

/** A load whose rows come in deliveries that an operator can set aside and bring back. Both methods plan a task. */
public interface Delivering extends Load {
    /** {@code skip LOAD --run-id N}. */
    List<Piece> skip(LoadRun run, long runId);

    /** {@code reload LOAD --run-id N}; in a preview, with {@code --dry-run}. */
    List<Piece> reload(LoadRun run, long runId);
}
