package dev.tidemark.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidemark.database.TableName;
import java.nio.charset.StandardCharsets;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ConfigFaultsTest extends ConfigFile {
    private static final String MIRROR = WAREHOUSE + "loads:\n  a:\n    kind: mirror\n    table: t\n    target: dw.t\n";

    @Test
    void everyFaultComesAtOnceWithItsPlaceAndNoneThatOnlyFollowsFromAnother() {
        assertThat(faults("""
                        zone: Europe/Berlim
                        warehouse: embedded
                        sources:
                          erp: "postgresql://etl:{{env:UNSET}}@erp/erp"
                        loads:
                          a: {kind: miror, table: t, target: a}
                          b: {kind: mirror, source: erp, table: t, taget: b, fresh_within: 2 days}
                          c: {kind: window, source: epr, table: t, target: c, time: t, audit: maybe}
                          d: {kind: mirror, source: erp, table: t}
                        jobs:
                          nightly: {steps: [a, b, {parallel: [dd, ee]}]}
                        """))
                .satisfiesExactly(
                        fault -> assertThat(fault)
                                .startsWith("1:7: unknown zone")
                                .contains("'Europe/Berlin'?"),
                        fault -> assertThat(fault).isEqualTo("4:8: the environment variable UNSET is not set."),
                        fault -> assertThat(fault).startsWith("6:13: unknown kind 'miror'. Did you mean 'mirror'?"),
                        fault -> assertThat(fault).startsWith("7:44: unknown key 'taget'. Did you mean 'target'?"),
                        fault -> assertThat(fault).startsWith("7:68: '2 days' is not a duration."),
                        fault -> assertThat(fault).startsWith("8:29: unknown source 'epr'. Did you mean 'erp'?"),
                        fault -> assertThat(fault).isEqualTo("8:71: 'maybe' is neither true nor false."),
                        fault -> assertThat(fault).startsWith("9:6: 'target' is missing."),
                        fault -> assertThat(fault).startsWith("11:39: unknown load 'dd'. Did you mean 'd'?"),
                        fault -> assertThat(fault).startsWith("11:43: unknown load 'ee'."));
    }

    @Test
    void whatYamlWouldMisreadIsRefused() {
        assertThat(fault(MIRROR + "    table: u\n")).isEqualTo("7:5: 'table' is given twice.");
        assertThat(fault(MIRROR + "    where: ! deleted\n")).startsWith("7:12: YAML tags");
        assertThat(fault(MIRROR + "    where: code = 'a #1'\n")).contains("7:12", "quote that never closes");
        assertThat(fault(MIRROR + "\twhere: x\n")).contains("7:1", "TAB");
        assertThat(fault(MIRROR + "---\nzone: UTC\n")).contains("7:1", "another document");
        assertThat(fault("warehouse: {{env:URL}}\n")).contains("1:12", "Put quotes around");
        assertThat(fault(MIRROR + "    where: a\0")).startsWith("7:13: there is an invisible");
        assertThat(fault("warehouse: \"\\UFFFFFFFF\"")).contains("not valid YAML");
        assertThat(fault(MIRROR + "    where:\u00a0x")).startsWith("7:11: this is a no-break space");
        assertThat(fault(MIRROR + "  \u00a0 where: x")).startsWith("7:3: this is a no-break space");
        assertThat(fault("# nothing\n")).contains("empty");
    }

    @Test
    void aFileAsPeopleSaveItReadsAsACleanOne() {
        for (String saved : new String[] {
            "\uFEFF" + MIRROR,
            MIRROR.replace("\n", "\r\n"),
            MIRROR.replace("\n", "\r"),
            MIRROR.replace("\n", "  \n\n"),
            "---\n" + MIRROR.strip(),
            MIRROR + "    source: null\n    where: ~\n    key:\n"
        }) {
            assertThat(read(saved).load("a").targets()).as(saved).containsExactly(new TableName("dw", "t"));
        }
        assertThatThrownBy(() -> read((MIRROR + "# größe").getBytes(StandardCharsets.ISO_8859_1)))
                .hasMessageContaining("not UTF-8");
    }

    @Test
    void valuesStayAsTyped() {
        assertThat(read(WAREHOUSE + "properties: {a: 007, b: no, c: 1.10, d: 2010-06-20, e: 1e5}")
                        .config()
                        .properties()
                        .values())
                .containsExactly("007", "no", "1.10", "2010-06-20", "1e5");
    }

    @Test
    void loadsShareKeysThroughAnAnchor() {
        var setup = read(WAREHOUSE + """
                loads:
                  a: &usual {kind: mirror, table: t, target: dw.a, fresh_within: 26h}
                  b: {<<: *usual, target: dw.b}
                """);

        assertThat(setup.load("b").targets()).containsExactly(new TableName("dw", "b"));
        assertThat(setup.load("b").definition().freshWithin()).isPresent();
    }

    @Test
    void twoLoadsCannotFillOneTargetNorOneItsOwnSource() {
        assertThat(fault(MIRROR + "  b: {kind: window, table: u, time: t, target: 'DW.\"t\"'}\n"))
                .startsWith("7:48: the load a fills dw.t too");
        assertThat(fault(MIRROR.replace("dw.t", "public.t"))).contains("the very table that it reads");
        assertThat(fault("""
                        warehouse: postgresql://etl@db/erp
                        sources: {erp: "jdbc:postgresql://db/erp?user=other"}
                        loads: {a: {kind: mirror, source: erp, table: s.t, target: s.t}}
                        """)).contains("the very table that it reads");
    }

    @Test
    void aFileBeyondALimitIsRefused() {
        assertThat(fault(WAREHOUSE + "# pad\n".repeat(400_000))).contains("limit of 2 MiB");
        assertThat(fault("loads: " + "[".repeat(100_000))).contains("limit of 30 levels");
        assertThat(fault("jobs: &self {a: *self}")).contains("1:17: this alias names no anchor");
        String laughs = IntStream.range(1, 30)
                .mapToObj(level -> "l" + level + ": &l" + level + " [" + ("*l" + (level - 1) + ",").repeat(9) + "]\n")
                .collect(Collectors.joining("", "l0: &l0 ha\n", ""));
        assertThat(fault(laughs)).startsWith("7:").contains("limit of 200,000 values");
        assertThat(fault("a: &long " + "x".repeat(100_000) + "\nb: [" + "*long,".repeat(1000) + "]"))
                .contains("limit of 200,000 values");
    }

    @Test
    void twoThousandLoadsAreWithinTheLimitsAndOnlyFiftyFaultsAreShown() {
        String loads = IntStream.range(0, 2000)
                .mapToObj(n -> "  l" + n + ": {<<: *usual, target: dw.t" + n + "}\n")
                .collect(Collectors.joining("", MIRROR.replace("a:", "a: &usual"), ""));

        assertThat(read(loads).loads()).hasSize(2001);
        assertThat(faults(loads.replace("usual, target", "usual, taget"))).hasSize(50);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "warehouse: postgresql://etl:hunter2/x@dw/dw",
                "warehouse: postgresql://etl:hunter2%zz@dw/dw",
                "warehouse: postgresql://etl:2?hunter@dw/dw",
                "warehouse: oracle://etl:hunter2@dw/dw",
                "warehouse: host=dw password=hunter2",
                "warehouse: jdbc:postgresql://dw/dw;user=etl;password=hunter2",
                "warehouse: jdbc:postgresql://dw/dw?user=etl?password=hunter2",
                "warehouse: \"postgresql://etl:hunter2@dw/dw",
                "warehouse: \"postgresql://etl:\\Uhunter22@dw/dw\"",
                "warehouse: *hunter2",
                "warehouse: !hunter2!x y",
                "{warehouse:postgresql://etl:hunter2@dw/dw}",
                "postgresql://etl:hunter2@dw/dw: x",
                WAREHOUSE + "sources: {erp: {url: postgresql://etl:a,hunter2@erp/erp}}",
                WAREHOUSE + "sources: {erp: {url: postgresql://erp/erp, password: hunter2}}",
                WAREHOUSE + "sources: {postgresql://etl:hunter2@erp/erp: x}",
                MIRROR + "    source: postgresql://etl:hunter2@erp/erp",
                MIRROR + "    source: \"{{env:URL}}\"",
                WAREHOUSE + "zone: \"{{env:URL}}\""
            })
    void noPasswordReachesAMessage(String yaml) {
        environment.put("URL", "jdbc:mariadb://shop/shop?user=etl&password=hunter2");

        assertThat(fault(yaml)).isNotBlank().doesNotContain("hunter");
    }
}
