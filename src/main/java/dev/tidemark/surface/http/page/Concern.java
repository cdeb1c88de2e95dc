package dev.tidemark.surface.http.page;

import java.util.List;

/**
 * Something that needs an operator: what, why, and what to type.
 *
 * @param state failed or warning
 * @param aside when it happened, or empty
 * @param link where to see more, or empty
 */
record Concern(String state, String title, String aside, String link, List<Suggestions.Advice> advice) {
    /** For under a headline that says as much. */
    Concern untitled() {
        return new Concern(state, "", "", link, advice);
    }

    boolean isFailure() {
        return state.equals("failed");
    }
}
