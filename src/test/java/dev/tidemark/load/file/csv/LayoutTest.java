package dev.tidemark.load.file.csv;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Headers, separators, lines and quotes. */
class LayoutTest {
    private final Reading reading = new Reading();

    private void refuses(String text, String... words) {
        assertThatThrownBy(() -> reading.of(text)).isInstanceOf(BadFile.class).hasMessageContainingAll(words);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "id,name,city\n1,Ann,Oslo\n2,Bo,Rome\n",
                "id,name,city\r\n1,Ann,Oslo\r\n2,Bo,Rome",
                "id,name,city\r1,Ann,Oslo\r2,Bo,Rome\r",
                "id,name,city\r\r\n1,Ann,Oslo\r\r\n2,Bo,Rome\r\r\n",
                "\uFEFF\"ID\",\"Name\",\"CITY\"\n\"1\",\"Ann\",\"Oslo\"\n\"2\",\"Bo\",\"Rome\"\n",
                "id;name;city\n1;Ann;Oslo\n2;Bo;Rome\n",
                "id\tname\tcity\n1\tAnn\tOslo\n2\tBo\tRome\n",
                "id|name|city\n1|Ann|Oslo\n2|Bo|Rome\n",
                "sep=:\nid:name:city\n1:Ann:Oslo\n2:Bo:Rome\n",
                "\n\nid,name,city\n\n1,Ann,Oslo\n   \n2,Bo,Rome\n,,\n,,\n\n\u001A",
                "id, name, city\n1, \"Ann\", Oslo\n2, Bo, Rome\n",
                "id ,name ,city \n1,Ann,Oslo\n2,Bo,Rome\n",
                "id,name,city,\n1,Ann,Oslo,\n2,Bo,Rome,\n",
                "id,name,city\n1,Ann,Oslo,\n2,Bo,Rome,\n",
                "id,name,city,\n1,Ann,Oslo\n2,Bo,Rome\n",
                ",,,\n,id,name,city\n,1,Ann,Oslo\n,2,Bo,Rome\n",
                "People\nid,name,city\n1,Ann,Oslo\n2,Bo,Rome\n",
                "People,,\n,,\nid,name,city\n1,Ann,Oslo\n2,Bo,Rome\n",
                "People, March 2025\nid,name,city\n1,Ann,Oslo\n2,Bo,Rome\n",
                "People, March 2025\n\nid;name;city\n1;Ann;Oslo\n2;Bo;Rome\n",
                "# Exported: Monday, 3 March\n# Source: HR\nid,name,city\n1,Ann,Oslo\n2,Bo,Rome\n",
                "Account:,1234\nid,name,city\n1,Ann,Oslo\n2,Bo,Rome\n",
                "Person,,Place\nid,name,city\n1,Ann,Oslo\n2,Bo,Rome\n"
            })
    void aFileAsPeopleSaveItGivesTheResultOfACleanOne(String text) {
        assertThat(reading.of(text)).containsExactly("id|name|city", "1|Ann|Oslo", "2|Bo|Rome");
    }

    @Test
    void textIsKeptAsTyped() {
        assertThat(reading.of("a,b,c,d\n007,N/A,NULL,1e5\n,\"\", x ,\\N\n\\.,\"x\r\ny\",\"\"\"\",5\" pipe\n"))
                .containsExactly("a|b|c|d", "007|N/A|NULL|1e5", "~|| x |\\N", "\\.|x\r\ny|\"|5\" pipe");
    }

    @Test
    void headingsBecomeNamesInLowerCase() {
        assertThat(reading.of("User ID,Gro\u0308\u00DFe,order,Price ($),#," + "\u00E9".repeat(40) + "\n"))
                .containsExactly("user_id|gr\u00F6\u00DFe|order|price____|_|" + "\u00E9".repeat(31));
    }

    @Test
    void aHeadingFindsAKnownColumnHoweverThatIsSpelled() {
        reading.type("User ID", "integer").type("price_eur", "numeric");
        assertThat(reading.of("user_id,Price (EUR)\n007,1.50\n")).containsExactly("User ID|price_eur", "7|1.50");
    }

    @Test
    void twoHeadingsForOneColumnAreRefused() {
        refuses("User ID,user-id\n1,2\n", "line 1, column 2, value 'user-id'", "both mean the column user_id");
    }

    @Test
    void aShortHeaderIsNotTakenForATitle() {
        refuses("a,b\nx,y,z\np,q,r\nk,l,m\n", "line 2, column 3, value 'z'", "too many fields");
        refuses("a,b\n1,2,3\n4,5,6\n", "line 2, column 3, value '3'", "too many fields");
        refuses(",a,b\nr1,x,y\nr2,p,q\n", "line 2, column 1, value 'r1'", "no name");
    }

    @Test
    void aFileWithoutAHeaderIsRefused() {
        refuses("1,Ann\n2,Bo\n", "line 1", "needs a header", "header_line: 1");
        reading.headerLine = 1;
        assertThat(reading.of("2024,2025\n1,2\n")).containsExactly("2024|2025", "1|2");
    }

    @Test
    void oneColumnIsATableToo() {
        assertThat(reading.of("name\nAnn\n\nBo; Cy\nDi\n")).containsExactly("name", "Ann", "Bo; Cy", "Di");
        reading.type("name", "text");
        assertThat(reading.of("People\n\nname\nAnn\n")).containsExactly("name", "Ann");
        refuses("name\nLee, Ann\nKim, Bo\n", "line 2", "too many fields");
    }

    @Test
    void oneColumnMayHaveDecimalCommas() {
        reading.decimal = ',';
        assertThat(reading.type("amount", "numeric").of("amount\n1,5\n2,25\n"))
                .containsExactly("amount", "1.5", "2.25");
    }

    @Test
    void commasInValuesDoNotHideTheSemicolons() {
        assertThat(reading.of("a;b\n1,5;2,5\n3,5;4,5\n")).containsExactly("a|b", "1,5|2,5", "3,5|4,5");
    }

    @Test
    void twoSeparatorsThatFitEquallyNeedTheSetting() {
        String text = "last, first;city\nLee, Ann;Oslo\n";
        refuses(text, "Set `separator`");
        reading.separator = ';';
        assertThat(reading.of(text)).containsExactly("last__first|city", "Lee, Ann|Oslo");
    }

    @Test
    void aRowThatIsShortOrShiftedIsRefused() {
        refuses("a,b,c\n1,2,3\n4,5\n", "line 3, column c, no value", "too few fields");
        refuses("a,b,c\n1,Ann,\n2,Lee, Bo,\n", "line 3, column 4", "too many fields");
        refuses("a,b\n1,2\na,b\n3,4\n", "line 3", "the header comes again");
    }

    @ParameterizedTest
    @ValueSource(strings = {"\n", "\r\n", "\r", "\r\r\n"})
    void faultsNameTheLineThatAnEditorShows(String end) {
        reading.type("n", "integer");
        String top = String.join(end, "Title", "", "note,n", "\"two", "lines\",1", "", "ok,2", "");
        refuses(top + "\"two" + end + "more\",99999999999", "line 9, column n, value '99999999999'");
        refuses(top + "x,\"3" + end + "y,4" + end, "line 8, column n", "never closes");
        refuses(top + "\"say \"hi\"\",3" + end, "line 8, column note", "written twice");
    }

    @Test
    void aRowThatTheServerRefusesIsFoundPastTheFirstCopy() {
        reading.type("ok", "boolean");
        refuses("n,ok\n" + "1,t\n".repeat(200_010) + "2,perhaps\n", "line 200012, column ok, value 'perhaps'");
    }

    @Test
    void bytesOfAnotherEncodingNameTheSetting() {
        byte[] latin = "id,city\n1,Oslo\n2,K\u00F6ln\n".getBytes(ISO_8859_1);
        byte[] wide = "id,city\n2,K\u00F6ln\n".getBytes(UTF_16);
        assertThatThrownBy(() -> reading.of(latin)).hasMessageContainingAll("line 3, column city", "`encoding`");
        assertThatThrownBy(() -> reading.of(wide)).hasMessageContainingAll("line 1", "`encoding`");
        reading.encoding = ISO_8859_1;
        assertThat(reading.of(latin)).contains("2|K\u00F6ln");
        reading.encoding = UTF_16;
        assertThat(reading.of(wide)).contains("2|K\u00F6ln");
    }

    @Test
    void aGzipFileIsReadWholeOrRefused() throws IOException {
        var bytes = new ByteArrayOutputStream();
        try (var gzip = new GZIPOutputStream(bytes)) {
            gzip.write(("a,b\n" + "1,2\n".repeat(70_000)).getBytes(UTF_8));
        }
        reading.name = "file.csv.GZ";
        assertThat(reading.of(bytes.toByteArray())).hasSize(70_001);
        assertThatThrownBy(() -> reading.of(Arrays.copyOf(bytes.toByteArray(), bytes.size() - 4)))
                .isInstanceOf(BadFile.class)
                .hasMessageContaining("cut short");
    }

    @Test
    void aRowIsReadUpToTheLimitAndRefusedPastIt() {
        String longest = "x".repeat(Text.LONGEST_ROW - 2);
        assertThat(reading.of("a,b\n1," + longest + "\n2,y\n").get(1)).hasSize(Text.LONGEST_ROW);
        refuses("a,b\n1,y\n2,\"" + longest + "x".repeat(50_000) + "\"\n", "line 3, column b", "limit of 4,000,000");
    }

    @Test
    void columnsAreReadUpToTheLimitAndRefusedPastIt() {
        String widest =
                IntStream.range(0, Header.MOST_COLUMNS).mapToObj(n -> "c" + n).collect(Collectors.joining(","));
        assertThat(reading.table((widest + "\n").getBytes(UTF_8)).get(0)).hasSize(1500);
        refuses(widest + ",more\n", "1,501 columns", "limit is 1,500");
        refuses("x,".repeat(Header.SEARCHED), "no header ends within the first 250,000 characters");
    }
}
