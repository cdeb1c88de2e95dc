package dev.tidemark.load.runid;

/** Every staged row. A run ID stands by itself, so no other needs mending. */
record Append(Layout layout, Staging staging, Feed feed) implements History {
    @Override
    public Wanted after(Change change) {
        String rows = layout.staged(staging, change.incoming());
        layout.refuseNullKeys("(" + rows + ") s");
        return new Wanted(
                rows,
                change.replaces() ? change.replaced(layout.runId()) + " and " + feed.ownRows() : null,
                change.incoming());
    }
}
