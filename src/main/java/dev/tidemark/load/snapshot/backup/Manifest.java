package dev.tidemark.load.snapshot.backup;

import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.codec.digest.DigestUtils;

/**
 * What a backup holds.
 *
 * @param skipped whether the posting was set aside, so that a restore does not put a bad posting back in force
 * @param bytes the size of the file, as it lies on disk
 * @param sha256 of the file, as it lies on disk
 */
public record Manifest(String load, Tags tags, boolean skipped, Layout layout, long rows, long bytes, String sha256) {
    static final int VERSION = 1;

    public BackupName name() {
        return new BackupName(load, tags.date(), tags.postedAt());
    }

    public String file() {
        return name().csv(layout.compressed());
    }

    Manifest withSkipped(boolean now) {
        return new Manifest(load, tags, now, layout, rows, bytes, sha256);
    }

    /**
     * A checksum of the manifest itself, since an edited type or date would restore wrong values from a sound file.
     * It covers the values, not the JSON text, which an editor or a transfer may lay out differently.
     */
    String checksum() {
        return DigestUtils.sha256Hex(Stream.concat(
                        Stream.of(VERSION, load, file(), tags.runId(), skipped, layout.guarded(), rows, bytes, sha256),
                        layout.columns().stream().flatMap(column -> Stream.of(column.name(), column.type())))
                .map(value -> value + "\0")
                .collect(Collectors.joining()));
    }
}
