package dev.tidemark.surface.http;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("browser")
class BrowserTest extends PageScenario {
    private static final String MARKUP = "<img src=x onerror=document.title=1>";

    private Chromium browser;

    /** One story, since starting the browser takes longer than all the rest. */
    @Test
    void anOperatorFindsTheFaultCopiesTheCommandAndSeesItMended() throws IOException {
        configure(ANY_PORT + LOADS
                + "jobs:\n  nightly: {steps: [invoices, {sql: 'select name::int from dim.customer'}]}\n");
        source.execute("update customer set name = '" + MARKUP + "'");
        tidemark("run", "customers");
        fails("run", "nightly");
        Running daemon = serve();
        Path profile = home.resolve("chromium");
        try (var started = new Chromium(profile)) {
            browser = started;
            browser.attach(profile);
            browser.open(site);
            assertThat(browser.evaluate("document.title")).isEqualTo("nightly failed · Tidemark");
            assertThat(browser.evaluate("document.querySelector('.concern').innerText"))
                    .contains(MARKUP);
            assertThat(browser.evaluate("document.querySelectorAll('main img').length"))
                    .isEqualTo("0");

            followsTheSystemsThemeUntilToldOtherwise();
            copiesTheCommand();
            fitsADeskAndAPhone();

            browser.open(site);
            browser.evaluate("document.querySelector('.cell.failed').click()");
            browser.awaitPage(site.resolve("/runs/2"));

            browser.open(site);
            warehouse.execute("update dim.customer set name = '1'");
            tidemark("run", "nightly", "--resume");
            refreshUntil("document.querySelector('h1').innerText", "Last night worked");
            assertThat(browser.complaints).isEmpty();
            assertThat(browser.requested).isNotEmpty().allMatch(url -> url.startsWith(site.toString()));

            daemon.stop();
            refreshUntil("document.getElementById('lost').checkVisibility()", "true");
        }
    }

    private void refreshUntil(String script, String expected) {
        eventually(() -> assertThat(browser.evaluate("refresh(); " + script)).isEqualTo(expected));
    }

    private void followsTheSystemsThemeUntilToldOtherwise() {
        String ground = "getComputedStyle(document.body).backgroundColor";
        prefer("light");
        String light = browser.evaluate(ground);
        prefer("dark");
        assertThat(light).startsWith("rgb(24");
        assertThat(browser.evaluate(ground)).matches("rgb\\(\\d\\d, \\d\\d, \\d\\d\\)");

        browser.evaluate("document.getElementById('theme').click()");
        browser.open(site.resolve("/events"));
        assertThat(browser.evaluate(ground)).isEqualTo(light);
    }

    private void prefer(String scheme) {
        browser.call(
                "Emulation.setEmulatedMedia",
                Map.of("features", List.of(Map.of("name", "prefers-color-scheme", "value", scheme))));
    }

    private void copiesTheCommand() {
        browser.open(site);
        String copied = browser.evaluate("""
                new Promise(done => {
                  document.addEventListener('copy', () => done(getSelection().toString()));
                  document.querySelector('.copy').click();
                })""");
        assertThat(copied).isEqualTo("tidemark run nightly --resume --config " + home.resolve("tidemark.yaml"));
    }

    private void fitsADeskAndAPhone() {
        for (int width : List.of(390, 1280)) {
            browser.call(
                    "Emulation.setDeviceMetricsOverride",
                    Map.of("width", width, "height", 800, "deviceScaleFactor", 1, "mobile", false));
            for (String path : List.of("/", "/jobs/nightly", "/loads/invoices", "/runs/2", "/runs", "/events")) {
                browser.open(site.resolve(path));
                assertThat(Integer.parseInt(browser.evaluate("document.documentElement.scrollWidth")))
                        .as(path)
                        .isLessThanOrEqualTo(width);
            }
        }
    }
}
