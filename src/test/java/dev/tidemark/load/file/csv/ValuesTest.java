package dev.tidemark.load.file.csv;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidemark.Misuse;
import java.time.ZoneId;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Numbers and dates arrive as they are meant, or not at all. */
class ValuesTest {
    private final Reading reading = new Reading();

    private String read(String type, String setting, String typed) {
        if (setting != null && setting.length() == 1) {
            reading.decimal = setting.charAt(0);
        } else {
            reading.dateFormat = setting;
        }
        reading.zone = ZoneId.of("Europe/Berlin");
        return reading.type("v", type).of("id,v\n1,\"" + typed + "\"\n").get(1).substring("1|".length());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            integer       |                    | ' 007 '                     | 7
            integer       |                    | ''                          | ~
            integer       |                    | 12.0                        | 12
            integer       |                    | 1.2E+3                      | 1200
            integer       | ,                  | 1.234                       | 1234
            numeric       |                    | 1.50                        | 1.50
            numeric       |                    | \u22121.5                   | -1.5
            numeric       |                    | NaN                         | NaN
            numeric       | ,                  | -1.234.567,50               | -1234567.50
            numeric       | ,                  | 1\u00A0234,5                | 1234.5
            numeric       | .                  | 1,234.5                     | 1234.5
            numeric(6,2)  |                    | 1.2500                      | 1.25
            float8        | ,                  | 1,5e3                       | 1500
            boolean       |                    | TRUE                        | true
            date          |                    | 2025/4/3                    | 2025-04-03
            date          |                    | 2025-04-03 00:00:00         | 2025-04-03
            date          |                    | 20250403                    | 2025-04-03
            date          |                    | 3 Apr 2025                  | 2025-04-03
            date          |                    | April 3, 2025               | 2025-04-03
            date[]        |                    | {2025-04-03}                | {2025-04-03}
            date          |                    | infinity                    | infinity
            date          | dd/MM/yyyy         | 03/04/2025                  | 2025-04-03
            date          | dd/mm/yyyy         | 3/4/2025                    | 2025-04-03
            date          | MM/DD/YYYY         | 03/04/2025                  | 2025-03-04
            date          | MM/DD/YYYY         | 2025-04-03                  | 2025-04-03
            date          | yyyy-dd-MM         | 2025-04-03                  | 2025-03-04
            date          | yyyyMMdd           | 20250403                    | 2025-04-03
            date          | DD-Mon-19YY        | 03-APR-25                   | 1925-04-03
            timestamp     |                    | 2025-03-30T02:30:00.000001  | 2025-03-30 02:30:00.000001
            timestamp     | MM/dd/yyyy         | 3/4/2025 12:05 AM           | 2025-03-04 00:05:00
            timestamp     | M/d/yyyy h:mm a    | 3/4/2025 1:05 pm            | 2025-03-04 13:05:00
            timestamp     | DD.MM.YYYY HH24:MI:SS | 03.04.2025 14:05:06      | 2025-04-03 14:05:06
            timestamptz   |                    | 2025-07-01 12:00            | 2025-07-01 10:00:00+00
            timestamptz   |                    | 2025-07-01T12:00:00+0530    | 2025-07-01 06:30:00+00
            timestamptz   |                    | 2025-07-01T12:00:00.5Z      | 2025-07-01 12:00:00.5+00
            timestamptz   | dd.MM.yyyy HH:mmXXX | 01.07.2025 12:00-04:00     | 2025-07-01 16:00:00+00
            """)
    void aValueArrivesAsItIsMeant(String type, String setting, String typed, String stored) {
        assertThat(read(type, setting, typed)).isEqualTo(stored);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            integer       |            | 12.5                        | not a whole number
            integer       |            | 1.000                       | Set `decimal`
            integer       |            | N/A                         | not a number
            integer       |            | 3000000000                  | out of range
            numeric       |            | 1,234                       | Set `decimal`
            numeric       |            | 12,5                        | Set `decimal`
            numeric       | ,          | 12.5                        | `decimal: ","`
            numeric       | .          | 12,34                       | `decimal: "."`
            numeric(6,2)  |            | 1.255                       | would be rounded
            varchar(3)    |            | 'abc '                      | longer than
            date          |            | 03/04/2025                  | ambiguous. Set `date_format`
            date          |            | 31/01/2025                  | Set `date_format`
            date          |            | 03042025                    | not a date
            date[]        |            | {03/04/2025}                | ambiguous
            date          |            | today                       | not a date
            date          |            | 45750                       | not a date
            date          |            | 2025-02-30                  | out of range
            date          |            | 2025-04-03 14:00            | time would be cut
            date          | dd/MM/yyyy | 30/02/2025                  | `date_format: dd/MM/yyyy`
            date          | dd/MM/yyyy | 03/04/25                    | `date_format: dd/MM/yyyy`
            time          |            | now                         | not a time
            timestamp     |            | 2025-04-03 14:00:00+02      | offset would be lost
            timestamp     |            | 2025-04-03 14:00:00.1234567 | would be rounded
            timestamp(0)  |            | 2025-04-03 14:00:00.5       | would be rounded
            timestamptz   |            | 2025-10-26 02:30:00         | comes twice in Europe/Berlin
            timestamptz   |            | 2025-03-30 02:30:00         | skip this time
            """)
    void aValueIsNeverGuessedOrRounded(String type, String setting, String typed, String why) {
        assertThatThrownBy(() -> read(type, setting, typed))
                .isInstanceOf(BadFile.class)
                .hasMessageContainingAll("line 2, column v, value '" + typed + "'", why);
    }

    @Test
    void amongSemicolonsAPointBeforeThreeDigitsNeedsProof() {
        reading.type("v", "numeric");
        assertThatThrownBy(() -> reading.of("id;v\n1;12\n2;1.234\n"))
                .hasMessageContainingAll("line 3, column v, value '1.234'", "Set `decimal`");
        assertThat(reading.of("id;v\n1;1.234\n2;0.5\n")).containsExactly("id|v", "1|1.234", "2|0.5");
    }

    @ParameterizedTest
    @ValueSource(strings = {"dd/MM/yy", "%d/%m/%Y", "DMY", "MM/yyyy", "dd/MM/yyyy {", ""})
    void aFormatThatDoesNotFixADateIsRefused(String format) {
        assertThatThrownBy(() -> DatePattern.parse(format)).isInstanceOf(Misuse.class);
    }
}
