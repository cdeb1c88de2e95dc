package dev.tidemark.config;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.testing.Manual;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.Test;

class ManualTest extends ConfigFile {
    private static boolean has(String yaml, String key) {
        return yaml.lines().anyMatch(line -> line.startsWith(key + ":"));
    }

    @Test
    void everyExampleWithLoadsIsAValidConfiguration() throws IOException {
        int examples = 0;
        for (Manual page : Manual.pages()) {
            page.find("\\{\\{env:(\\w+)}}").forEach(name -> environment.put(name, "https://example.com/secret"));
            for (String yaml : page.blocks("yaml")) {
                if (has(yaml, "loads")) {
                    String sources = has(yaml, "sources") ? "" : "sources: {erp: embedded}\n";
                    assertThat(read((has(yaml, "warehouse") ? "" : WAREHOUSE) + sources + yaml)
                                    .loads())
                            .as("%s", page)
                            .isNotEmpty();
                    examples++;
                }
            }
        }
        assertThat(examples).isGreaterThan(10);
    }

    @Test
    void everyLinkLeadsSomewhereAndTheReadmeLeadsToEveryPage() throws IOException {
        String readme = Manual.pages().get(0).text();
        assertThat(Manual.pages()).allSatisfy(page -> {
            assertThat(readme + "README.md").contains(page.file().toString());
            assertThat(page.find("]\\((?!https?:)([^)]+)\\)")).allSatisfy(link -> follow(page, link));
        });
    }

    private static void follow(Manual from, String link) {
        String[] parts = link.split("#", 2);
        Path file = parts[0].isEmpty() ? from.file() : from.file().resolveSibling(parts[0]);
        assertThat(file).exists();
        if (parts.length > 1) {
            List<String> anchors = new Manual(file)
                    .find("(?m)^#+ (.*)$").stream()
                            .map(title -> title.toLowerCase(Locale.ROOT)
                                    .replaceAll("[^\\w -]", "")
                                    .replace(' ', '-'))
                            .toList();
            assertThat(anchors).as(link).contains(parts[1]);
        }
    }
}
