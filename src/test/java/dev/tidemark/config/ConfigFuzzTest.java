package dev.tidemark.config;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.Misuse;
import dev.tidemark.testing.Fuzz;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

class ConfigFuzzTest extends ConfigFile {
    private final Fuzz fuzz = new Fuzz(11);

    @Test
    void aDamagedFileIsReadOrRefusedWithItsPlaceAndWithoutItsPassword() throws IOException {
        String example = Files.readString(Path.of("config/tidemark.yaml"))
                .replaceAll("(?m) *(?<!:)#.*", "")
                .replace("embedded:erp", "postgresql://etl:hunter2@erp/erp");
        String[] slips =
                "\n|\t|  |:|: |- |[|]|{|}|\"|'|\\|\\U|\\x|#|&a |*a|!|%|,|?|<<: |~|\0|😀|-1|0|{{env:X}}".split("\\|");
        int refused = 0;
        for (int round = 0; round < 1000; round++) {
            String damaged = fuzz.mutate(example, slips);
            try {
                read(damaged);
            } catch (ConfigFault fault) {
                refused++;
                assertThat(fault.getMessage().lines())
                        .as(damaged)
                        .isNotEmpty()
                        .allMatch(line -> line.matches(".*t\\.yaml:\\d+:\\d+: .+") && !line.contains(":hunter2@"));
            }
        }
        assertThat(refused).isBetween(500, 999);
    }

    @Test
    void aMomentThatIsShownReadsBackInAnyZone() {
        for (String name :
                List.of("UTC", "Europe/Berlin", "America/Sao_Paulo", "Australia/Lord_Howe", "Pacific/Apia")) {
            ZoneId zone = Times.zone(name);
            for (int round = 0; round < 2000; round++) {
                Instant moment = Instant.ofEpochSecond(fuzz.random().nextLong(0, 2_000_000_000L));
                var change = zone.getRules().nextTransition(moment);
                moment = (change == null ? moment : change.getInstant())
                        .plus(30L * fuzz.random().nextInt(-4, 5), ChronoUnit.MINUTES)
                        .plus(fuzz.random().nextInt(-1, 2), ChronoUnit.MICROS);

                assertThat(Times.instant(Times.show(moment, zone), zone)).isEqualTo(moment);
            }
        }
    }

    @Test
    void aDamagedTimeIsReadOrRefusedInWords() {
        ZoneId zone = Times.zone("Europe/Berlin");
        assertReadOrRefused("2024-10-27T02:30:00.000001+02:00", text -> Times.instant(text, zone));
        assertReadOrRefused("2024-02-29", Times::date);
        assertReadOrRefused("90s", Times::duration);
    }

    private void assertReadOrRefused(String valid, Consumer<String> parser) {
        int refused = 0;
        for (int round = 0; round < 3000; round++) {
            try {
                parser.accept(
                        fuzz.mutate(valid, "0", "9", "99", "-", "+", ":", ".", " ", "Z", "d", "٣", "999999999999"));
            } catch (Misuse misuse) {
                refused++;
                assertThat(misuse.getMessage()).containsPattern("is not a|happens");
            }
        }
        assertThat(refused).isBetween(1, 2999);
    }
}
