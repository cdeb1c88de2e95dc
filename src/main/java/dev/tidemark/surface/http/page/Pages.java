package dev.tidemark.surface.http.page;

import com.samskivert.mustache.DefaultCollector;
import com.samskivert.mustache.Mustache;
import com.samskivert.mustache.Template;
import dev.tidemark.Failure;
import dev.tidemark.Misuse;
import dev.tidemark.control.ControlSchema;
import dev.tidemark.database.Session;
import dev.tidemark.job.Job;
import dev.tidemark.job.Setup;
import dev.tidemark.load.Load;
import dev.tidemark.load.LoadStatus;
import java.io.StringReader;
import java.net.URI;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Finds the page for an address, and renders it inside the frame that all share. */
public final class Pages {
    private static final Mustache.Compiler MUSTACHE = Mustache.compiler()
            .emptyStringIsFalse(true)
            .strictSections(true)
            .withCollector(new DefaultCollector() {
                @Override
                public @Nullable Iterator<?> toIterator(Object value) {
                    return value instanceof Optional<?> optional
                            ? optional.stream().iterator()
                            : super.toIterator(value);
                }
            })
            .withLoader(part -> new StringReader(file("parts/" + part + ".html")));
    private static final Map<String, Template> TEMPLATES = new ConcurrentHashMap<>();

    private final Setup setup;
    private final Optional<String> trouble;
    private final Function<Load, LoadStatus> statuses;
    private final Display display;

    /** @param trouble why the daemon cannot work, if it cannot */
    public Pages(Setup setup, Function<Load, LoadStatus> statuses, Optional<String> trouble) {
        this.setup = setup;
        this.statuses = statuses;
        this.trouble = trouble;
        this.display = new Display(setup.clock().instant(), setup.config().zone());
    }

    record Tab(String label, String link, boolean current) {}

    record Frame(String title, List<Tab> tabs, String time, String zone, String config, String content) {}

    record Fault(String title, String message) {}

    /** The text of one of the page's own files. */
    public static String file(String name) {
        return ControlSchema.script(Pages.class, name);
    }

    /** What renders the page at that address. A {@link Misuse}, now or then, means that there is none. */
    public Function<Session, String> at(URI uri) {
        var query = new Query(Objects.requireNonNullElse(uri.getRawQuery(), ""));
        String[] path = String.valueOf(uri.getPath()).split("/", 3);
        String section = path.length < 2 ? "" : path[1];
        String name = path.length < 3 ? "" : path[2];
        Function<Look, String> page = switch (name.isEmpty() ? "/" + section : "/" + section + "/*") {
            case "/", "/jobs", "/loads" ->
                look -> {
                    OverviewPage overview = OverviewPage.read(look, trouble);
                    return render(overview.headline(), "/", "overview", overview);
                };
            case "/runs" -> look -> render("Runs", "/runs", "runs", RunList.all(look, query));
            case "/events" -> look -> render("Events", "/events", "events", EventList.all(look, query));
            case "/runs/*" -> look -> render("Run " + name, "/runs", "run", RunPage.read(look, Query.id(name)));
            case "/jobs/*" -> {
                Job job = setup.job(name);
                yield look -> render(name, "/", "job", JobPage.read(look, job, query));
            }
            case "/loads/*" -> {
                Load load = setup.load(name);
                yield look -> render(name, "/", "load", LoadPage.read(look, load));
            }
            default -> throw new Misuse("There is no such page.");
        };
        return warehouse -> page.apply(new Look(setup, warehouse, statuses, display));
    }

    public String fault(String title, Failure failure) {
        return render(title, "", "fault", new Fault(title, Display.message(failure.getMessage())));
    }

    private String render(String title, String tab, String template, Object model) {
        List<Tab> tabs = List.of(
                new Tab("Overview", "/", tab.equals("/")),
                new Tab("Runs", "/runs", tab.equals("/runs")),
                new Tab("Events", "/events", tab.equals("/events")));
        return template("frame")
                .execute(new Frame(
                        title,
                        tabs,
                        Display.format("EEE d MMM HH:mm:ss", display.now().atZone(display.zone())),
                        display.zone().getId(),
                        setup.config().file().toString(),
                        template(template).execute(model)));
    }

    private static Template template(String name) {
        return TEMPLATES.computeIfAbsent(name, unused -> MUSTACHE.compile(file(name + ".html")));
    }
}
