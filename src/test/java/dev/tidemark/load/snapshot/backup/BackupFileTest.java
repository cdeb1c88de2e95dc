package dev.tidemark.load.snapshot.backup;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidemark.load.snapshot.backup.Layout.Field;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BackupFileTest {
    private static final Tags TAGS =
            new Tags(LocalDate.parse("2024-09-08"), Instant.parse("2024-09-09T02:03:12.000450Z"), 41);
    private static final String END = ",2024-09-08,2024-09-09 02:03:12.000450+00,41\n";
    private static final List<Field> COLUMNS = List.of(new Field("note", "text"), new Field("amount", "numeric(12,2)"));
    private static final List<String> ROWS = List.of("=1+1,-5.00", "\"'x, \"\"y\"\"\n\\.\",", "\"\",0.10");

    @TempDir
    Path folder;

    private Backup write(Layout layout, List<String> rows) throws IOException {
        return new BackupFolder(folder).write("open_ar", TAGS, false, layout, rows.size(), csv -> {
            for (String row : rows) {
                csv.row((row + "\n").getBytes(UTF_8));
            }
        });
    }

    private static String read(Path file) {
        var copy = new ByteArrayOutputStream();
        Backup.open(file).copyTo(copy, TAGS);
        return copy.toString(UTF_8);
    }

    /** Every later release must read these bytes. */
    @Test
    void versionOneOfTheFormat() throws IOException {
        Backup backup = write(new Layout(COLUMNS, true, false), ROWS);

        assertThat(backup.file()).hasFileName("open_ar_2024-09-08_20240909T020312.000450Z.csv");
        assertThat(Files.readString(backup.file()))
                .isEqualTo("\uFEFFnote,amount,tm_snapshot_date,tm_posted_at,tm_run_id\n"
                        + ("'=1+1,-5.00" + END)
                        + ("\"''x, \"\"y\"\"\n\\.\"," + END)
                        + ("\"\",0.10" + END));
        assertThat(Files.readString(folder.resolve("open_ar_2024-09-08_20240909T020312.000450Z.manifest.json")))
                .isEqualTo("""
                        {
                          "format" : "tidemark-backup",
                          "version" : 1,
                          "load" : "open_ar",
                          "file" : "open_ar_2024-09-08_20240909T020312.000450Z.csv",
                          "snapshot_date" : "2024-09-08",
                          "posted_at" : "2024-09-09T02:03:12.000450Z",
                          "run_id" : 41,
                          "skipped" : false,
                          "guarded" : true,
                          "rows" : 3,
                          "bytes" : 224,
                          "sha256" : "923295eed26931532e97312c8f3da49fed137823208b9d8c1545324ccc314e5e",
                          "columns" : [ {
                            "name" : "note",
                            "type" : "text"
                          }, {
                            "name" : "amount",
                            "type" : "numeric(12,2)"
                          } ],
                          "manifest_sha256" : "403a469d4de3dae5b97a37fceabbc804ca06311e16c8a4e2df0cce3ab9b2484d"
                        }
                        """);
        assertThat(read(backup.file())).isEqualTo(String.join(END, ROWS) + END);
    }

    @ParameterizedTest
    @ValueSource(strings = {"=A1", "+1", "-5", "@SUM(A1)", "\t=1", "  =1", "\uFF1DA1", "'", "\"\r=1\"", "\"\n=1\""})
    void textThatASpreadsheetWouldRunIsGuardedInCellsAndHeadings(String cell) throws IOException {
        Backup backup = write(new Layout(List.of(new Field("=a,b", "text")), true, false), List.of(cell));

        String guarded = cell.startsWith("\"") ? "\"'" + cell.substring(1) : "'" + cell;
        assertThat(Files.readString(backup.file()))
                .startsWith("\uFEFF\"'=a,b\",")
                .endsWith("\n" + guarded + END);
        assertThat(read(backup.file())).isEqualTo(cell + END);
    }

    @Test
    void verbatimTextKeepsItsOwnApostrophe() throws IOException {
        Backup backup = write(new Layout(COLUMNS, false, false), ROWS);

        assertThat(Files.readString(backup.file())).endsWith("\n" + String.join(END, ROWS) + END);
        assertThat(read(backup.file())).isEqualTo(String.join(END, ROWS) + END);
    }

    @Test
    void rowsOfAnySizeCrossTheBuffers() throws IOException {
        var random = new Random(5);
        List<String> rows = random.ints(20_000, 0, 20_000)
                .mapToObj(i -> i < 8 ? "\"=" + "\n'".repeat(i * 30_000) + "\",1" : i % 2 == 0 ? "," : "',-1")
                .toList();

        assertThat(read(write(new Layout(COLUMNS, true, false), rows).file())).isEqualTo(String.join(END, rows) + END);
    }

    @Test
    void aFileLargeEnoughToBeSyncedWhileItIsWrittenIsWhole() throws IOException {
        Backup backup = write(new Layout(COLUMNS, true, false), Collections.nCopies(70, "x".repeat(1 << 20) + ",1"));

        assertThat(Backup.open(backup.file()).checked().manifest().bytes()).isGreaterThan(70L << 20);
    }

    @Test
    void aBackupThatFailsHalfwayLeavesTheGoodOneAndNoPart() throws IOException {
        var layout = new Layout(COLUMNS, true, false);
        Backup good = write(layout, ROWS);

        assertThatThrownBy(() -> new BackupFolder(folder)
                        .write("open_ar", TAGS, false, layout, 3, csv -> csv.row("a,1\n".getBytes(UTF_8))))
                .hasMessage("the warehouse holds 1 of the posting's 3 rows");

        assertThat(folder.toFile().list())
                .containsExactlyInAnyOrder(
                        good.manifest().file(), good.manifest().name().manifest());
        assertThat(read(good.file())).isEqualTo(String.join(END, ROWS) + END);
    }

    @Test
    void aManifestSavedAgainByAnEditorStillOpens() throws IOException {
        Backup backup = write(new Layout(COLUMNS, true, false), ROWS);
        Path manifest = folder.resolve(backup.manifest().name().manifest());
        Files.writeString(
                manifest,
                "\uFEFF" + Files.readString(manifest).replace("\n", "\r\n").replace("  ", "\t"));

        assertThat(Backup.open(manifest)).isEqualTo(backup);
    }

    @Test
    void aManifestThatIsHugeOrDeepOrFromALaterReleaseIsRefused() throws IOException {
        Backup backup = write(new Layout(COLUMNS, true, false), ROWS);
        Path manifest = folder.resolve(backup.manifest().name().manifest());

        Files.writeString(manifest, Files.readString(manifest).replace("\"version\" : 1", "\"version\" : 2"));
        assertThatThrownBy(() -> Backup.open(manifest)).hasMessageContaining("has format version 2");
        Files.writeString(manifest, "[".repeat(500_000));
        assertThatThrownBy(() -> Backup.open(manifest)).isInstanceOf(DamagedBackup.class);
        Files.writeString(manifest, " ".repeat(2_000_000));
        assertThatThrownBy(() -> Backup.open(manifest)).hasMessageContaining("larger than 1 MB");
    }

    @Test
    void aMangledManifestIsRefusedByNameOrMeansTheSame() throws IOException {
        Backup backup = write(new Layout(COLUMNS, true, false), ROWS);
        Path manifest = folder.resolve(backup.manifest().name().manifest());
        byte[] sound = Files.readAllBytes(manifest);
        int refused = 0;
        for (int seed = 0; seed < 3000; seed++) {
            var random = new Random(seed);
            Files.write(manifest, seed % 2 == 0 ? mangleBytes(sound, random) : swapValue(sound, random));
            try {
                assertThat(Backup.open(backup.file())).as("seed %d", seed).isEqualTo(backup);
            } catch (DamagedBackup damaged) {
                assertThat(damaged).hasMessageStartingWith(manifest.toString());
                refused++;
            }
        }
        assertThat(refused).isBetween(2500, 2999);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aMangledFileIsAlwaysRefusedByName(boolean compressed) throws IOException {
        Path file = write(new Layout(COLUMNS, true, compressed), ROWS).file();
        byte[] sound = Files.readAllBytes(file);
        for (int seed = 0; seed < 500; seed++) {
            byte[] mangled = mangleBytes(sound, new Random(seed));
            if (!Arrays.equals(mangled, sound)) {
                Files.write(file, mangled);
                assertThatThrownBy(() -> read(file), "seed %d", seed)
                        .isInstanceOf(DamagedBackup.class)
                        .hasMessageStartingWith(file.toString());
            }
        }
    }

    private static byte[] mangleBytes(byte[] sound, Random random) {
        int at = random.nextInt(sound.length);
        var mangled = new ByteArrayOutputStream();
        mangled.write(sound, 0, at);
        int resume = switch (random.nextInt(4)) {
            case 0 -> sound.length;
            case 1 -> random.nextInt(sound.length);
            case 2 -> {
                mangled.write(sound[at] ^ (1 << random.nextInt(8)));
                yield at + 1;
            }
            default -> {
                mangled.write(random.nextInt(256));
                yield at;
            }
        };
        mangled.write(sound, resume, sound.length - resume);
        return mangled.toByteArray();
    }

    /** Leaves the JSON valid, so that the checks behind the parser are reached. */
    private static byte[] swapValue(byte[] sound, Random random) {
        List<String> values = List.of(
                "null",
                "true",
                "false",
                "0",
                "-1",
                "1e400",
                "1.5",
                "99999999999999999999",
                "[]",
                "{}",
                "[[1]]",
                "\"\"",
                "\"integer\"",
                "\"2024-09-07\"",
                "\"+999999999-12-31\"",
                "\"+1000000000-12-31T23:59:59Z\"",
                "\"2024-09-09T02:03:12.000450001Z\"",
                "\"../open_ar_2024-09-08_20240909T020312.000450Z.csv\"",
                "\"open_ar_2024-09-08_20240909T020312.000450Z.csv.gz\"",
                "\"\\u0000\"",
                "\"\\ud800\"");
        String text = new String(sound, UTF_8);
        var places = Pattern.compile("(?<= : )(\"[^\"]*\"|\\w+)")
                .matcher(text)
                .results()
                .toList();
        var place = places.get(random.nextInt(places.size()));
        return (text.substring(0, place.start())
                        + values.get(random.nextInt(values.size()))
                        + text.substring(place.end()))
                .getBytes(UTF_8);
    }
}
