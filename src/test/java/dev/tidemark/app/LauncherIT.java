package dev.tidemark.app;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.tidemark.testing.Launcher;
import dev.tidemark.testing.Scenario;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.commons.io.file.PathUtils;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LauncherIT extends Scenario {
    private static final String MIRROR = """
            http: off
            triggers: triggers
            loads:
              größe: {kind: mirror, source: erp, table: item, target: dim.item}
            """;

    @TempDir
    static Path installed;

    private static Launcher release;

    @BeforeAll
    static void unpack() throws Exception {
        release = Launcher.ofArchive(installed.resolve("my programs")).with("TIDEMARK_FAST_START", "");
    }

    @Test
    void theArchiveRunsFromAnyFolderThroughLinks() throws IOException {
        Files.createSymbolicLink(home.resolve("first"), release.script());
        Path link = Files.createSymbolicLink(
                Files.createDirectory(home.resolve("bin")).resolve("tidemark"), Path.of("../first"));

        Result result = new Launcher(link, home, Map.of()).run("--version").exits(0);

        assertThat(result.out()).matches("tidemark \\d+\\.\\d+\\.\\d+\n");
        assertThat(result.err()).isEmpty();
        assertThat(release.folder().resolve("systemd/tidemark.service")).exists();
    }

    @Test
    void namesSurviveAnAsciiLocale() throws IOException {
        source.execute("create table item as select 'Ærø' as name");
        configure(MIRROR);
        Files.move(home.resolve("tidemark.yaml"), home.resolve("übung.yaml"));
        Launcher cron = release.in(home).with("LC_ALL", "C").with("LANG", "C");

        assertThat(cron.run("run", "größe", "--config", "übung.yaml").exits(0).out())
                .contains("größe");
        assertEqual("item", "dim.item");
    }

    @Test
    void aRunTakesItsClassesFromTheClassArchive() throws Exception {
        source.execute("create table item (id integer)");
        configure(MIRROR);

        // Java 17 archives no class from a path with a blank in it.
        Launcher.ofArchive(installed.resolve("plain"))
                .in(home)
                .with("TIDEMARK_FAST_START", "")
                .with("TIDEMARK_JAVA_OPTS", "-Xlog:class+load:file=classes.log")
                .run("run", "größe", "--config", "tidemark.yaml")
                .exits(0);

        assertThat(Files.readAllLines(home.resolve("classes.log")))
                .filteredOn(line -> line.contains(" org.apache.camel.impl.DefaultCamelContext "))
                .singleElement()
                .asString()
                .endsWith("source: shared objects file");
    }

    @Test
    void aRowTooLargeForTheHeapFailsOnlyItsStep() throws IOException {
        source.execute(
                "create table item as select 1 as id; create table huge as select repeat('x', 100000000) as body");
        configure("""
                loads:
                  huge: {kind: mirror, source: erp, table: huge, target: dim.huge}
                  item: {kind: mirror, source: erp, table: item, target: dim.item}
                jobs: {nightly: {steps: [huge, {load: item, always: true}]}}
                """);
        Launcher launcher = release.in(home).with("TIDEMARK_CONFIG", "tidemark.yaml");

        Result refused = launcher.with("TIDEMARK_JAVA_OPTS", "-Xmx128m").run("run", "nightly");

        assertThat(refused.exits(1).err()).contains("huge: Java ran out of memory", "TIDEMARK_JAVA_OPTS");
        assertThat(events("run.failed")).hasSize(1);
        assertEqual("item", "dim.item");
        launcher.run("run", "nightly", "--resume").exits(0);
        assertThat(warehouse.rows("select length(body) from dim.huge")).containsExactly("100000000");
    }

    @Test
    void aFolderWithNoConfigurationDoesNotGetTheExample() throws IOException {
        assertThat(release.in(home).run("status").exits(2).err()).contains("no such file", "tidemark init");
    }

    @Test
    void saysSoWhenThereIsNoJava() throws IOException {
        assertThat(release.with("JAVA_HOME", home.toString())
                        .run("status")
                        .exits(1)
                        .err())
                .contains("needs Java 17");
    }

    @Test
    void aCheckoutBuildsItselfAndARebuildSparesItsDaemon() throws Exception {
        Path checkout = home.resolve("check out");
        for (String part : List.of(".mvn", "bin", "routes", "src/main", "src/packaging")) {
            PathUtils.copyDirectory(Path.of(part).toAbsolutePath(), Files.createDirectories(checkout.resolve(part)));
        }
        Files.copy(Path.of("pom.xml"), checkout.resolve("pom.xml"));
        Launcher launcher = new Launcher(checkout.resolve("bin/tidemark"), home, Map.of("TIDEMARK_FAST_START", "off"));
        source.execute("create table item as select 1 as id");
        configure(MIRROR);

        try (Launcher.Started daemon = launcher.start("daemon", "--config", "tidemark.yaml")) {
            assertThat(launcher.run("--version").exits(0).out()).matches("tidemark \\S+\n");
            daemon.awaitSaying("The daemon is serving");
            assertThat(daemon.process().info().command().orElseThrow()).endsWith("/java");
            Path first = checkout.resolve(".build/current").toRealPath();
            Path unused = Files.createDirectory(checkout.resolve(".build/lib-0"));

            Files.writeString(checkout.resolve("routes/job.yaml"), "# Edited.\n", StandardOpenOption.APPEND);
            launcher.run("--version").exits(0);

            assertThat(checkout.resolve(".build/current").toRealPath()).isNotEqualTo(first);
            assertThat(unused).doesNotExist();
            write("triggers/größe.run", "");
            await().atMost(Duration.ofMinutes(1))
                    .until(() -> !events("run.succeeded").isEmpty());
            assertEqual("item", "dim.item");
        }
    }
}
