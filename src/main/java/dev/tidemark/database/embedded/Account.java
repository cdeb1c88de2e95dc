package dev.tidemark.database.embedded;

import com.sun.security.auth.module.UnixSystem;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.UserPrincipal;
import java.nio.file.attribute.UserPrincipalLookupService;
import java.nio.file.attribute.UserPrincipalNotFoundException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The user that a server runs as: the present one, or another in place of root, whom PostgreSQL refuses. */
final class Account {
    /**
     * The other user may have no way to the folder, as under a closed /root. So root opens it as descriptor 9, and the
     * server reaches it, and nothing above it, through that.
     */
    private static final String AS_OTHER_USER = """
            exec 9<"$1" && user=$2 && shift 2 && cd / &&
            exec setpriv --reuid "$user" --regid "$(id -g "$user")" --clear-groups "$@"
            """;

    private final Path folder;
    private final @Nullable UserPrincipal other;

    private Account(Path folder, @Nullable UserPrincipal other) {
        this.folder = folder;
        this.other = other;
    }

    /** The account for the server in {@code folder}. Existing data keeps its owner, unless that is root. */
    static Account of(Path folder, Path data) throws IOException {
        if (!isRoot()) {
            return new Account(folder, null);
        }
        if (Files.exists(data) && !Files.getAttribute(data, "unix:uid").equals(0)) {
            return new Account(folder, Files.getOwner(data));
        }
        UserPrincipalLookupService users = folder.getFileSystem().getUserPrincipalLookupService();
        Account account;
        try {
            account = new Account(folder, users.lookupPrincipalByName("postgres"));
        } catch (UserPrincipalNotFoundException e) {
            account = new Account(folder, users.lookupPrincipalByName("nobody"));
        }
        if (Files.exists(data)) {
            account.give(data);
        }
        return account;
    }

    static boolean isRoot() {
        UnixSystem system = new UnixSystem();
        // A user with no entry in /etc/passwd is reported with no name and the ID 0.
        return system.getUid() == 0 && system.getUsername() != null;
    }

    /** Makes this account the owner of a file, or of a folder and all in it. */
    void give(Path path) throws IOException {
        if (other != null) {
            try (Stream<Path> tree = Files.walk(path)) {
                for (Path each : tree.toList()) {
                    Files.setAttribute(each, "posix:owner", other, LinkOption.NOFOLLOW_LINKS);
                }
            }
        }
    }

    /** The path by which this account's commands reach a file of the folder. */
    String pathTo(Path file) {
        return other == null ? file.toString() : "/proc/self/fd/9/" + folder.relativize(file);
    }

    /** A place for programs that this account can run. */
    Path programsFolder() {
        return other == null ? folder : Path.of("/var/lib/tidemark-postgresql");
    }

    ProcessBuilder command(List<String> words) {
        List<String> command = new ArrayList<>();
        if (other != null) {
            command.addAll(List.of("/bin/sh", "-c", AS_OTHER_USER, "sh", folder.toString(), other.getName()));
        }
        command.addAll(words);
        ProcessBuilder builder = new ProcessBuilder(command).directory(folder.toFile());
        // The server outlives this process and shows its environment to its superuser: no secret or PGPORT goes along.
        builder.environment().keySet().retainAll(List.of("PATH", "LD_LIBRARY_PATH"));
        builder.environment().put("LC_ALL", "C");
        return builder;
    }
}
