package dev.tidemark.config;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.networknt.schema.InputFormat;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import dev.tidemark.app.Main;
import dev.tidemark.surface.cli.Cli;
import dev.tidemark.surface.cli.Surroundings;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SchemaTest extends ConfigFile {
    private static final String SCHEMA = printed();
    private static final Path EXAMPLE = Path.of("config/tidemark.yaml");
    private static final Path REFERENCE = Path.of("docs/configuration.md");

    private static String printed() {
        var out = new StringWriter();
        var writer = new PrintWriter(out);
        Cli.execute(
                new Surroundings(Main.parts(), Path.of(""), Map.of(), Clock.systemUTC(), writer, writer, false),
                "schema");
        return out.toString();
    }

    private static List<String> errors(String yaml) {
        return SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_7)
                .getSchema(SCHEMA)
                .validate(yaml, InputFormat.YAML)
                .stream()
                .map(Object::toString)
                .toList();
    }

    @Test
    void theExamplesAreValid() throws IOException {
        String inReference = Files.readString(REFERENCE).split("```(yaml)?", -1)[1];
        environment.put("ERP_PASSWORD", "x");

        assertThat(errors(Files.readString(EXAMPLE))).isEmpty();
        assertThat(errors(inReference)).isEmpty();
        assertThat(read(inReference).loads()).isNotEmpty();
        assertThat(errors(WAREHOUSE + "max_runs: '{{env:RUNS}}'")).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "warehouse: embedded | wharehouse: embedded | wharehouse",
                "kind: mirror | kind: miror | /loads/customers/kind",
                "kind: window | kind: mirror | time",
                "fresh_within: 26h | fresh_within: 26 hours | /loads/invoices/fresh_within",
                "write: satellite | write: upsert | /loads/price_history/write",
                "keep_days: 60 | keep_days: 0 | /loads/open_ar/backup/keep_days",
                "always: true | allways: true | allways",
                "[invoices, customers] | [invoices, {lod: customers}] | lod"
            })
    void aFaultThatTheReaderRefusesIsInvalid(String right, String wrong, String named) throws IOException {
        String yaml = Files.readString(EXAMPLE).replace(right, wrong);

        assertThat(faults(yaml)).isNotEmpty();
        assertThat(errors(yaml)).anyMatch(error -> error.contains(named));
    }

    @Test
    void theReferenceNamesEveryKey() throws IOException {
        Set<String> keys = new TreeSet<>();
        for (JsonNode section : new ObjectMapper().readTree(SCHEMA).findValues("properties")) {
            collect(section, keys);
        }
        String page = Files.readString(REFERENCE);

        assertThat(keys).contains("warehouse", "lookback", "parent_key", "always");
        assertThat(keys).filteredOn(key -> !page.contains("| `" + key + "` |")).isEmpty();
    }

    private static void collect(JsonNode section, Set<String> keys) {
        section.properties().forEach(key -> {
            keys.add(key.getKey());
            key.getValue().findValues("properties").forEach(inner -> collect(inner, keys));
        });
    }
}
