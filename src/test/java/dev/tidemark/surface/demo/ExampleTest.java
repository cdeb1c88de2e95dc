package dev.tidemark.surface.demo;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.testing.Scenario;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class ExampleTest extends Scenario {
    private static final Path EXAMPLE = Path.of("config/tidemark.yaml");

    @Test
    void theDemoKnowsTheExample() throws IOException {
        assertThat(Example.checksum(EXAMPLE))
                .as("after editing config/tidemark.yaml, set Example.SHA_256")
                .isEqualTo(Example.SHA_256);
    }

    @Test
    void anExampleThatNamesRealDatabasesIsRefused() throws IOException {
        String edited = Files.readString(EXAMPLE)
                .replace("warehouse: embedded", "warehouse: " + warehouse.url())
                .replace("embedded:erp", source.url());
        Path file = write("config/tidemark.yaml", edited);

        assertThat(fails("demo")).contains("is not the example", "Nothing was changed");
        assertThat(fails("demo", "--config", file.toString())).contains("is not the example");
        assertThat(fails("demo", "elsewhere")).contains("is not the example");

        String tables = "pg_tables where schemaname not in ('pg_catalog', 'information_schema')";
        assertThat(source.count(tables)).isZero();
        assertThat(warehouse.count(tables)).isZero();
        assertThat(file).hasContent(edited);
        assertThat(home.toFile().list()).containsExactly("config");
    }
}
