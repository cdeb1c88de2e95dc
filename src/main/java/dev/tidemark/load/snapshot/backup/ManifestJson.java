package dev.tidemark.load.snapshot.backup;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.util.DefaultIndenter;
import com.fasterxml.jackson.core.util.DefaultPrettyPrinter;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.json.JsonMapper;
import dev.tidemark.load.snapshot.backup.Layout.Field;
import java.io.ByteArrayOutputStream;
import java.io.CharConversionException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** Writes and reads a manifest's file. */
final class ManifestJson {
    private static final String FORMAT = "tidemark-backup";
    /** A table of 1,600 columns, PostgreSQL's most, needs a quarter of this. */
    private static final int MAX_BYTES = 1 << 20;

    private final Path file;

    private ManifestJson(Path file) {
        this.file = file;
    }

    static byte[] print(Manifest manifest) throws IOException {
        ByteArrayOutputStream text = new ByteArrayOutputStream();
        try (JsonGenerator json = new JsonFactory().createGenerator(text)) {
            json.setPrettyPrinter(new DefaultPrettyPrinter().withObjectIndenter(new DefaultIndenter("  ", "\n")));
            json.writeStartObject();
            json.writeStringField("format", FORMAT);
            json.writeNumberField("version", Manifest.VERSION);
            json.writeStringField("load", manifest.load());
            json.writeStringField("file", manifest.file());
            json.writeStringField("snapshot_date", manifest.tags().date().toString());
            json.writeStringField("posted_at", manifest.tags().postedAt().toString());
            json.writeNumberField("run_id", manifest.tags().runId());
            json.writeBooleanField("skipped", manifest.skipped());
            json.writeBooleanField("guarded", manifest.layout().guarded());
            json.writeNumberField("rows", manifest.rows());
            json.writeNumberField("bytes", manifest.bytes());
            json.writeStringField("sha256", manifest.sha256());
            json.writeArrayFieldStart("columns");
            for (Field column : manifest.layout().columns()) {
                json.writeStartObject();
                json.writeStringField("name", column.name());
                json.writeStringField("type", column.type());
                json.writeEndObject();
            }
            json.writeEndArray();
            json.writeStringField("manifest_sha256", manifest.checksum());
            json.writeEndObject();
            json.writeRaw('\n');
        }
        return text.toByteArray();
    }

    static Manifest read(Path file) throws IOException {
        if (Files.size(file) > MAX_BYTES) {
            throw new DamagedBackup(file, "is larger than 1 MB, so it is no manifest");
        }
        try {
            return new ManifestJson(file).parse(Reading.MAPPER.readTree(Files.readAllBytes(file)));
        } catch (JsonProcessingException | CharConversionException e) {
            throw new DamagedBackup(file, "was cut short or edited: it is not valid JSON");
        } catch (DateTimeException e) {
            throw new DamagedBackup(file, "was edited: its snapshot_date or posted_at cannot be read");
        }
    }

    private Manifest parse(JsonNode json) {
        if (!FORMAT.equals(json.path("format").textValue())) {
            throw new DamagedBackup(file, "is not the manifest of a Tidemark backup");
        }
        long version = number(json, "version");
        if (version != Manifest.VERSION) {
            throw new DamagedBackup(
                    file, "has format version " + version + ", and this release reads version " + Manifest.VERSION);
        }
        List<Field> columns = new ArrayList<>();
        for (JsonNode column : field(json, "columns", JsonNode::isArray)) {
            columns.add(new Field(text(column, "name"), text(column, "type")));
        }
        String csv = text(json, "file");
        Manifest manifest = new Manifest(
                text(json, "load"),
                new Tags(
                        LocalDate.parse(text(json, "snapshot_date")),
                        Instant.parse(text(json, "posted_at")),
                        number(json, "run_id")),
                flag(json, "skipped"),
                new Layout(columns, flag(json, "guarded"), csv.endsWith(".gz")),
                number(json, "rows"),
                number(json, "bytes"),
                text(json, "sha256"));
        // The checksum covers the load, date and time through the file's name, which must also be just a name.
        if (!BackupName.of(csv).equals(Optional.of(manifest.name()))
                || csv.contains("/")
                || !text(json, "manifest_sha256").equals(manifest.checksum())) {
            throw new DamagedBackup(file, "was edited: it does not match its own checksum");
        }
        return manifest;
    }

    private String text(JsonNode json, String name) {
        return field(json, name, JsonNode::isTextual).textValue();
    }

    private long number(JsonNode json, String name) {
        return field(json, name, node -> node.isIntegralNumber() && node.canConvertToLong())
                .longValue();
    }

    private boolean flag(JsonNode json, String name) {
        return field(json, name, JsonNode::isBoolean).booleanValue();
    }

    private JsonNode field(JsonNode json, String name, Predicate<JsonNode> fits) {
        JsonNode value = json.path(name);
        if (!fits.test(value)) {
            throw new DamagedBackup(file, "was edited: \"" + name + "\" is missing or of the wrong type");
        }
        return value;
    }

    /** A nightly run only writes manifests, and does not wait for the mapper to load. */
    private static final class Reading {
        static final JsonMapper MAPPER = JsonMapper.builder()
                .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
                .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
                .build();
    }
}
