package dev.tidemark.job;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidemark.Misuse;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.zone.ZoneOffsetTransition;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CronTest {
    private static final List<String> ZONES = List.of(
            "Europe/Berlin",
            "America/New_York",
            "America/Santiago",
            "America/Havana",
            "Australia/Lord_Howe",
            "Africa/Cairo");

    private static Schedule schedule(String line, String zone) {
        return new Schedule(List.of(CronLine.parse(line)), ZoneId.of(zone));
    }

    private static List<Instant> ticks(Schedule schedule, Instant after, int count) {
        return Stream.iterate(after, tick -> schedule.next(tick).orElseThrow())
                .skip(1)
                .limit(count)
                .toList();
    }

    private static List<String> inBerlin(String line, String after, int count) {
        Schedule schedule = schedule(line, "Europe/Berlin");
        return ticks(schedule, OffsetDateTime.parse(after).toInstant(), count).stream()
                .map(tick -> tick.atZone(schedule.zone()).toOffsetDateTime().toString())
                .toList();
    }

    @Test
    void aDailyTimeThatTheClocksSkipRunsAsTheyJump() {
        assertThat(inBerlin("30 2 * * *", "2024-03-30T12:00Z", 2))
                .containsExactly("2024-03-31T03:00+02:00", "2024-04-01T02:30+02:00");
        assertThat(inBerlin("0 30 2 * * ?", "2024-03-31T00:59:59.9Z", 1)).containsExactly("2024-03-31T03:00+02:00");
    }

    @Test
    void aDailyTimeThatRepeatsRunsOnce() {
        assertThat(inBerlin("30 2 * * *", "2024-10-26T12:00Z", 2))
                .containsExactly("2024-10-27T02:30+02:00", "2024-10-28T02:30+01:00");
    }

    @Test
    void aRhythmGoesOnThroughTheHourThatRepeats() {
        assertThat(inBerlin("*/30 2-21 * * *", "2024-10-26T22:00Z", 5))
                .containsExactly(
                        "2024-10-27T02:00+02:00",
                        "2024-10-27T02:30+02:00",
                        "2024-10-27T02:00+01:00",
                        "2024-10-27T02:30+01:00",
                        "2024-10-27T03:00+01:00");
        assertThat(inBerlin("5 * * * *", "2024-10-27T00:00Z", 3))
                .containsExactly("2024-10-27T02:05+02:00", "2024-10-27T02:05+01:00", "2024-10-27T03:05+01:00");
    }

    @Test
    void aroundEveryChangeOfTheClocksADailyTimeRunsOnceADayAndARhythmKeepsItsBeat() {
        var random = new Random(11);
        for (int round = 0; round < 300; round++) {
            String zone = ZONES.get(random.nextInt(ZONES.size()));
            ZoneOffsetTransition change = ZoneId.of(zone)
                    .getRules()
                    .nextTransition(Instant.parse("2024-01-01T00:00:00Z").plus(Duration.ofDays(random.nextInt(1500))));
            Instant start = change.getInstant().minus(Duration.ofHours(36));

            String line = random.nextInt(60) + " " + random.nextInt(4) + " * * *";
            List<LocalDate> days = ticks(schedule(line, zone), start, 4).stream()
                    .map(tick -> LocalDate.ofInstant(tick, ZoneId.of(zone)))
                    .toList();
            assertThat(days)
                    .as("%s at %s", line, change)
                    .isEqualTo(days.get(0).datesUntil(days.get(0).plusDays(4)).toList());

            Instant before = change.getInstant().minus(Duration.ofHours(2));
            assertThat(ticks(schedule("*/15 * * * *", zone), before, 16))
                    .as("%s", change)
                    .isEqualTo(Stream.iterate(before, tick -> tick.plusSeconds(900))
                            .skip(1)
                            .limit(16)
                            .toList());
        }
    }

    /** The 1st of January 2024 was a Monday. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            0 6 * * 1         | 01-01 01-08 01-15
            0 0 6 ? * 1       | 01-07 01-14 01-21
            0 6 * * 0         | 01-07 01-14 01-21
            0 6 * * 7         | 01-07 01-14 01-21
            0 6 * * 5-7       | 01-05 01-06 01-07
            0 6 * * 0-7       | 01-01 01-02 01-03
            0 6 * * sat-mon   | 01-01 01-06 01-07
            0 6 * * Sun-Tue   | 01-01 01-02 01-07
            0 6 * * */3       | 01-03 01-06 01-07
            0 6 * * mon-fri/2 | 01-01 01-03 01-05
            0 6 ? * Monday    | 01-01 01-08 01-15
            0 6 10 * 5        | 01-05 01-10 01-12
            00 06 29 feb *    | 02-29 02-29 02-29
            0 0 6 L * ?       | 01-31 02-29 03-31
            0 0 6 6W * ?      | 01-05 02-06 03-06
            0 0 6 ? * FRI#3   | 01-19 02-16 03-15
            0 0 6 ? * 6L      | 01-26 02-23 03-29
            0 0 6 1 1/3 ? *   | 01-01 04-01 07-01
            @monthly          | 02-01 03-01 04-01
            """)
    void readsDaysAsItsDialectDoes(String line, String days) {
        assertThat(ticks(schedule(line, "UTC"), Instant.parse("2024-01-01T00:00:00Z"), 3))
                .map(tick -> tick.toString().substring(5, 10))
                .containsExactly(days.split(" ", -1));
    }

    @Test
    void agreesWithAWalkThroughTheCalendar() {
        var random = new Random(5);
        for (int round = 0; round < 200; round++) {
            int step = 1 + random.nextInt(12);
            int day = 1 + random.nextInt(31);
            int weekday = random.nextInt(8);
            String line = "7 */" + step + " " + day + " * " + weekday;
            ZonedDateTime start = ZonedDateTime.parse("2024-01-01T00:07Z").plusHours(random.nextInt(9000));
            List<Instant> expected = Stream.iterate(start.plusHours(1), time -> time.plusHours(1))
                    .filter(time -> time.getHour() % step == 0)
                    .filter(time ->
                            time.getDayOfMonth() == day || time.getDayOfWeek() == DayOfWeek.SUNDAY.plus(weekday))
                    .limit(20)
                    .map(ZonedDateTime::toInstant)
                    .toList();
            assertThat(ticks(schedule(line, "UTC"), start.toInstant(), 20))
                    .as(line)
                    .isEqualTo(expected);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            0 2 * *           | it has 4 fields
            0 24 * * *        | the hour is 0 to 23, not '24'
            0 2am * * *       | the hour is 0 to 23, not '2AM'
            */90 * * * *      | the minute cannot go in steps of 90
            */0 * * * *       | the minute cannot go in steps of 0
            0 2 * * 8         | the day of the week is 0 to 7
            0 0 2 ? * 0       | the day of the week is 1 to 7
            0 2 30 2 *        | the calendar has no such day
            0 0 6 * * 1       | counts Sunday as 1
            0 2 */2 * 1       | crons disagree
            0, 2 * * *        | the minute is 0 to 59, not ''
            """)
    void saysWhatIsWrong(String line, String fault) {
        assertThatThrownBy(() -> CronLine.parse(line))
                .isInstanceOf(Misuse.class)
                .hasMessageContaining(fault);
    }

    @Test
    void anyLineIsEitherRefusedOrHasTicksThatMoveForward() {
        var random = new Random(3);
        List<String> pieces = List.of(
                "*", "*", "*", "?", "1", "5", "0", "31", "L", "W", "LW", "L-30", "#", "/", "-", ",", "SUN", "2030");
        int valid = 0;
        for (int round = 0; round < 20_000; round++) {
            List<String> fields = new ArrayList<>();
            for (int field = 5 + random.nextInt(3); field > 0; field--) {
                fields.add(String.join(
                        "",
                        random.ints(
                                        random.nextInt(4) > 0 ? 1 : 2 + random.nextInt(2),
                                        0,
                                        random.nextBoolean() ? 7 : pieces.size())
                                .mapToObj(pieces::get)
                                .toList()));
            }
            String line = String.join(" ", fields);
            try {
                Instant after = Instant.parse("2024-03-31T00:59:59Z");
                assertThat(schedule(line, "Europe/Berlin").next(after))
                        .as(line)
                        .get()
                        .matches(after::isBefore);
                valid++;
            } catch (Misuse refused) {
                assertThat(refused).hasMessageContaining("is not a schedule");
            }
        }
        assertThat(valid).isGreaterThan(100);
    }
}
