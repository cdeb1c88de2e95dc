package dev.tidemark.database.embedded;

import dev.tidemark.Failure;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.tukaani.xz.XZInputStream;

/** Finds PostgreSQL's server programs: those the user names, else installed ones, else the copy packed with Tidemark. */
final class Programs {
    private static final String CHOICE = "TIDEMARK_PG_BIN";
    private static final int OLDEST = 15;
    private static final int PACKED = 17;
    private static final Pattern VERSION = Pattern.compile("\\(PostgreSQL\\) (\\d+)");

    private Programs() {}

    /**
     * Returns the folder that holds {@code initdb} and {@code pg_ctl}.
     *
     * @param major the version that existing data needs; empty for the newest at hand
     * @param unpackIn where the packed copy goes, should it be needed
     */
    static Path find(OptionalInt major, Path unpackIn) throws IOException {
        String chosen = System.getenv().getOrDefault(CHOICE, "");
        if (chosen.equals("packed")) {
            return packed(major, unpackIn);
        }
        if (!chosen.isEmpty()) {
            Path bin = Path.of(chosen).toAbsolutePath();
            if (!suits(versionIn(bin), major)) {
                throw new Failure(CHOICE + " names " + bin + ", which does not hold the server programs of PostgreSQL "
                        + (major.isPresent() ? major.getAsInt() + ", as the data needs" : OLDEST + " or later")
                        + ". Correct it or unset it.");
            }
            return bin;
        }
        Path best = null;
        int newest = 0;
        for (Path bin : usualFolders()) {
            int version = versionIn(bin);
            if (suits(version, major) && version > newest) {
                best = bin;
                newest = version;
            }
        }
        return best != null ? best : packed(major, unpackIn);
    }

    private static boolean suits(int version, OptionalInt major) {
        return major.isPresent() ? version == major.getAsInt() : version >= OLDEST;
    }

    private static List<Path> usualFolders() throws IOException {
        List<Path> folders = new ArrayList<>();
        addMatches(folders, Path.of("/usr/lib/postgresql"), "*");
        addMatches(folders, Path.of("/usr"), "pgsql-*");
        // A root user's PATH may lead to programs that the server's account cannot read.
        if (!Account.isRoot()) {
            for (String entry : System.getenv().getOrDefault("PATH", "").split(File.pathSeparator, -1)) {
                folders.add(Path.of(entry).toAbsolutePath());
            }
        }
        return folders;
    }

    private static void addMatches(List<Path> folders, Path parent, String glob) throws IOException {
        if (Files.isDirectory(parent)) {
            try (DirectoryStream<Path> matches = Files.newDirectoryStream(parent, glob)) {
                matches.forEach(match -> folders.add(match.resolve("bin")));
            }
        }
    }

    /** The major version of the server in a folder, or 0 if there is none. */
    private static int versionIn(Path bin) throws IOException {
        for (String program : List.of("postgres", "initdb", "pg_ctl")) {
            if (!Files.isExecutable(bin.resolve(program))) {
                return 0;
            }
        }
        Process process = new ProcessBuilder(bin.resolve("pg_ctl").toString(), "--version").start();
        Matcher version = VERSION.matcher(new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8));
        return version.find() ? Integer.parseInt(version.group(1)) : 0;
    }

    private static Path packed(OptionalInt major, Path unpackIn) throws IOException {
        int version = major.orElse(PACKED);
        Path home = unpackIn.resolve("postgresql-" + version);
        if (!Files.isDirectory(home)) {
            String archive = "/postgres-" + (Cluster.ON_MAC ? "darwin" : "linux") + "-"
                    + (System.getProperty("os.arch").equals("aarch64") ? "arm_64" : "x86_64") + ".txz";
            try (InputStream packed = Programs.class.getResourceAsStream(archive)) {
                if (packed == null || version != PACKED) {
                    throw new Failure("The embedded warehouse needs PostgreSQL " + version + ", which was not found."
                            + " Install it, and set " + CHOICE + " to its bin folder.");
                }
                unpack(packed, home);
            }
        }
        return home.resolve("bin");
    }

    private static void unpack(InputStream packed, Path home) throws IOException {
        Path parent = home.resolve("..").normalize();
        if (!Files.isDirectory(parent)) {
            Files.setPosixFilePermissions(
                    Files.createDirectories(parent), PosixFilePermissions.fromString("rwxr-xr-x"));
        }
        Path part = Files.createTempDirectory(parent, "unpacking");
        try {
            Process tar = new ProcessBuilder("tar", "-xf", "-", "-C", part.toString())
                    .redirectErrorStream(true)
                    .start();
            try (OutputStream in = tar.getOutputStream()) {
                new XZInputStream(packed).transferTo(in);
            }
            String said = new String(tar.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
            if (tar.onExit().join().exitValue() != 0) {
                throw new IOException(said.strip());
            }
            Files.setPosixFilePermissions(part, PosixFilePermissions.fromString("rwxr-xr-x"));
            Files.move(part, home, StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException e) {
            // Another process may have finished the same work first.
            if (!Files.isDirectory(home)) {
                throw e;
            }
        } finally {
            Cluster.deleteTree(part);
        }
    }
}
