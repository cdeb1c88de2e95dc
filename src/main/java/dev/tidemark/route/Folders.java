package dev.tidemark.route;

import java.io.File;
import java.nio.file.Path;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.camel.component.file.FileComponent;
import org.apache.camel.component.file.FileEndpoint;
import org.apache.camel.component.file.GenericFileEndpoint;

/** camel-file, for folders whose names hold what a URI or a placeholder would take for its own, such as ? or {{. */
final class Folders extends FileComponent {
    private static final Pattern AWKWARD = Pattern.compile("[^A-Za-z0-9/._-]");
    private static final Pattern ESCAPED = Pattern.compile("~u([0-9]{1,7})~");

    /** The folder as it stands after {@code file:}. */
    static String inUri(Path folder) {
        return AWKWARD.matcher(folder.toString())
                .replaceAll(found -> "~u" + found.group().codePointAt(0) + "~");
    }

    @Override
    protected GenericFileEndpoint<File> buildFileEndpoint(String uri, String folder, Map<String, Object> parameters)
            throws Exception {
        String plain = ESCAPED.matcher(folder)
                .replaceAll(found -> Matcher.quoteReplacement(Character.toString(Integer.parseInt(found.group(1)))));
        var endpoint = (FileEndpoint) super.buildFileEndpoint(uri, folder, parameters);
        endpoint.setFile(new File(plain));
        return endpoint;
    }
}
