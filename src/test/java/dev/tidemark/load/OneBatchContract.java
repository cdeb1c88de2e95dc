package dev.tidemark.load;

/** The contract for a kind that reads the whole of the source's table {@code item} as one batch a run. */
public abstract class OneBatchContract extends KindContract {
    @Override
    protected Result runFiveBatches() {
        for (int delivery = 1; delivery <= 2; delivery++) {
            deliverUpTo(delivery);
            tidemark("run", "items");
        }
        deliverUpTo(5);
        return attempt("run", "items");
    }
}
