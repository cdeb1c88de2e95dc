package dev.tidemark.control;

import java.util.Arrays;
import java.util.stream.Collectors;
import org.apache.commons.codec.digest.DigestUtils;

/** Sums up the parts of a load's definition that give its progress a meaning, so that an edit to any is noticed. */
public final class Fingerprint {
    private Fingerprint() {}

    public static String of(Object... parts) {
        return DigestUtils.sha256Hex(Arrays.stream(parts).map(String::valueOf).collect(Collectors.joining("\0")));
    }
}
