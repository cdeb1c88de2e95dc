package dev.tidemark.app;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.testing.Launcher;
import dev.tidemark.testing.Manual;
import dev.tidemark.testing.Scenario.Result;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TutorialIT {
    @Test
    void eachStepPrintsWhatThePageShows(@TempDir Path folder) throws IOException {
        String path = Path.of("bin").toAbsolutePath() + ":" + System.getenv("PATH");
        var shell = new Launcher(Path.of("/bin/sh"), folder, Map.of("PATH", path));
        List<String> steps = Manual.page("tutorial").blocks("sh");
        List<String> shown = Manual.page("tutorial").blocks("text");
        assertThat(steps).isNotEmpty().hasSameSizeAs(shown);

        for (int step = 0; step < steps.size(); step++) {
            Result result = shell.run("-ec", "exec 2>&1\n" + steps.get(step)).exits(0);

            assertThat(result.out().lines())
                    .containsSubsequence(shown.get(step).lines().toList());
        }
    }
}
