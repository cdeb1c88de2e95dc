package dev.tidemark.route;

import dev.tidemark.Failure;
import dev.tidemark.Misuse;
import dev.tidemark.config.Config;
import dev.tidemark.job.Faults;
import dev.tidemark.job.Job;
import dev.tidemark.job.Setup;
import dev.tidemark.job.Step;
import dev.tidemark.job.check.Report;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.camel.CamelContext;
import org.apache.camel.Route;
import org.apache.camel.spi.Resource;

/** The user's own routes: the YAML files in the folder that {@code routes:} names. */
public final class UserRoutes {
    private final CamelContext camel;
    private final Map<Path, FileTime> added = new HashMap<>();

    UserRoutes(CamelContext camel) {
        this.camel = camel;
    }

    /** Builds the routes as a run would, starts none, and reports each file at fault and each step without a route. */
    public static void check(Setup setup, Report report) {
        if (!setup.config().top().has(Setup.ROUTES)) {
            return;
        }
        CamelContext camel = Engine.plainContext();
        camel.setAutoStartup(false);
        try (var engine = new Engine(() -> setup, camel, CamelContext::start)) {
            var routes = new UserRoutes(engine.camel());
            boolean allBuilt = true;
            for (Path file : files(setup.config())) {
                try {
                    routes.add(file);
                } catch (Failure failure) {
                    report.about("routes").fault(String.valueOf(failure.getMessage()));
                    allBuilt = false;
                }
            }
            if (allBuilt) {
                setup.jobs().values().forEach(job -> routes.checkSteps(job, report));
            }
        }
    }

    private void checkSteps(Job job, Report report) {
        for (Step step : job.steps().stream().flatMap(Step::leaves).toList()) {
            if (step.action() instanceof Step.UserRoute called && !isServed(called.uri())) {
                report.about(job.name())
                        .fault("no file in the folder of routes has a route from " + called.uri() + ".");
            }
        }
    }

    private boolean isServed(String uri) {
        String wanted = camel.getEndpoint(uri).getEndpointBaseUri();
        return camel.getRoutes().stream()
                .anyMatch(route -> route.getEndpoint().getEndpointBaseUri().equals(wanted));
    }

    /** Adds each file once, and again when it has been edited. */
    void add(Config config) {
        files(config).forEach(this::add);
    }

    private static List<Path> files(Config config) {
        Path folder = config.path(config.top().require(Setup.ROUTES));
        try (Stream<Path> files = Files.list(Files.createDirectories(folder))) {
            return files.filter(path -> path.toString().endsWith(".yaml"))
                    .sorted()
                    .toList();
        } catch (IOException e) {
            throw new Failure("the folder of routes cannot be read: " + e, e);
        }
    }

    private void add(Path file) {
        try {
            FileTime modified = Files.getLastModifiedTime(file);
            if (!modified.equals(added.get(file))) {
                remove("file:" + file);
                Engine.load(camel, "file:" + file);
                added.put(file, modified);
            }
        } catch (IOException e) {
            throw new Failure(file + " cannot be read: " + e, e);
        }
    }

    private void remove(String location) {
        for (Route route : camel.getRoutes()) {
            Resource source = route.getSourceResource();
            if (source != null && source.getLocation().equals(location)) {
                try {
                    camel.getRouteController().stopRoute(route.getId());
                    camel.removeRoute(route.getId());
                } catch (Exception e) {
                    throw new Misuse(location + ": " + Faults.of(e).getMessage());
                }
            }
        }
    }
}
