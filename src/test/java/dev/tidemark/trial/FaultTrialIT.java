package dev.tidemark.trial;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidemark.app.Main;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The short form of {@code bin/trial}. */
class FaultTrialIT {
    @Test
    void noFaultLosesOrDoublesARow() throws Exception {
        List<Fault> all = List.of(Fault.values());

        assertThat(Trials.run(Main.parts(), 1, all, 2 * all.size(), line -> {})).containsOnlyKeys(all);
    }

    @Test
    void theTrialFailsWhenProgressCommitsApartFromTheRows() {
        assertThatThrownBy(() -> Trials.run(
                        SplitCommit.parts(), 1, List.of(Fault.WAREHOUSE_CONNECTIONS_TERMINATED), 200, line -> {}))
                .isInstanceOf(AssertionError.class)
                .hasMessageMatching("(?s)After fault .*\\[dw\\.(invoice|click)].*");
    }
}
