package dev.tidemark.route;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.camel.CamelContext;
import org.apache.camel.Exchange;
import org.apache.camel.builder.AdviceWith;
import org.apache.camel.builder.NoErrorHandlerBuilder;
import org.apache.camel.component.mock.MockEndpoint;
import org.apache.camel.component.quartz.QuartzEndpoint;
import org.apache.camel.spi.ExceptionHandler;
import org.apache.camel.spi.Registry;
import org.apache.camel.support.PluginHelper;
import org.apache.camel.support.ResourceHelper;
import org.apache.camel.support.RoutePolicySupport;
import org.apache.camel.test.junit5.CamelTestSupport;
import org.apache.camel.util.concurrent.SynchronousExecutorService;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.quartz.CronTrigger;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

/** The shape of {@code routes/daemon.yaml}, with stand-ins for the beans and no warehouse. */
class DaemonRoutesTest extends CamelTestSupport {
    private final Beans beans = new Beans();

    public record FakeTurn(String name) {
        public boolean claim() {
            return !name.equals("lost");
        }

        public String claimed() {
            return name;
        }
    }

    public static final class Beans implements ExceptionHandler {
        final List<String> faults = new CopyOnWriteArrayList<>();
        final List<String> served = new CopyOnWriteArrayList<>();
        final List<String> ended = new CopyOnWriteArrayList<>();

        public Map<String, String> arguments(String job) {
            return Map.of("job", job, "at", "2024-09-02T02:00:00Z", "following", "2024-09-03T02:00:00Z");
        }

        public FakeTurn offer(long id, String name) {
            return name.equals("another agent's") ? null : new FakeTurn(name);
        }

        public String serve(String run) {
            if (run.equals("broken")) {
                throw new IllegalStateException("the warehouse went away");
            }
            return "report of " + run;
        }

        public void finish(FakeTurn turn, String report) {
            served.add(turn.name() + ": " + report);
        }

        public void end(FakeTurn turn) {
            ended.add(turn.name());
        }

        @Override
        public void handleException(Throwable fault) {
            faults.add(fault.getMessage());
        }

        @Override
        public void handleException(String message, Throwable fault) {}

        @Override
        public void handleException(String message, Exchange exchange, Throwable fault) {}
    }

    @Override
    protected void setupResources() {
        testConfiguration().withUseAdviceWith(true);
    }

    @Override
    protected void bindToRegistry(Registry registry) {
        List.of("ticks", "turns", "engine", "faults").forEach(name -> registry.bind(name, beans));
        registry.bind("pool", new DriverManagerDataSource("jdbc:none:"));
        registry.bind("pausing", new RoutePolicySupport() {});
        registry.bind("turnThreads", new SynchronousExecutorService());
    }

    @Override
    protected CamelContext createCamelContext() throws Exception {
        CamelContext camel = super.createCamelContext();
        camel.getCamelContextExtension().setErrorHandlerFactory(new NoErrorHandlerBuilder());
        return camel;
    }

    @BeforeEach
    void loadRoutes() throws Exception {
        PluginHelper.getRoutesLoader(context)
                .loadRoutes(ResourceHelper.resolveResource(context, "classpath:routes/daemon.yaml"));
        context.removeRouteDefinitions(context.getRouteDefinitions().stream()
                .filter(route -> !List.of("queue", "turn").contains(route.getId()))
                .toList());
        AdviceWith.adviceWith(context, "queue", false, route -> route.replaceFromWith("direct:claimable"));
        context.start();
    }

    private void addTick(String cron, String zone) throws Exception {
        context.addRouteFromTemplate(
                "tick-nightly.1", "tick", Map.of("job", "nightly", "trigger", "nightly.1", "cron", cron, "zone", zone));
    }

    @Test
    void aQuartzTickReachesTheQueueThroughTheJobsRoute() throws Exception {
        context.addRouteFromTemplate("job-nightly", "job", Map.of("job", "nightly"));
        AdviceWith.adviceWith(
                context,
                "job-nightly",
                false,
                route -> route.weaveByToUri("sql:*").replace().to("mock:queue"));
        MockEndpoint queue = getMockEndpoint("mock:queue");
        queue.expectedMinimumMessageCount(1);
        queue.allMessages().body().isEqualTo(beans.arguments("nightly"));

        addTick("* * * * * ?", "UTC");

        queue.assertIsSatisfied();
    }

    @Test
    void theCronAndTheZoneReachQuartzUnharmed() throws Exception {
        addTick("0 0 6 ? 1,7 6#3 2099", "Etc/GMT+5");

        var endpoint = (QuartzEndpoint) context.getRoute("tick-nightly.1").getEndpoint();
        var trigger = (CronTrigger) endpoint.getComponent().getScheduler().getTrigger(endpoint.getTriggerKey());
        assertThat(trigger.getNextFireTime().toInstant()).isEqualTo("2099-01-16T11:00:00Z");
    }

    @Test
    void aTickThatCannotBeQueuedIsReportedAndQuartzHearsNothingOfIt() throws Exception {
        context.addRouteFromTemplate("job-nightly", "job", Map.of("job", "nightly"));

        assertThat(template.send("direct:job-nightly", exchange -> {}).getException())
                .isNull();
        assertThat(beans.faults).singleElement().asString().contains("Connection");
    }

    @Test
    void everyTurnEndsWhateverBecomesOfIt() throws Exception {
        context.getRouteController().startRoute("queue");

        for (String name : List.of("good", "another agent's", "lost", "broken")) {
            template.sendBody("direct:claimable", Map.of("id", 1L, "name", name));
        }

        assertThat(beans.served).containsExactly("good: report of good");
        assertThat(beans.faults).singleElement().asString().endsWith("the warehouse went away");
        assertThat(beans.ended).containsExactly("good", "lost", "broken");
    }
}
