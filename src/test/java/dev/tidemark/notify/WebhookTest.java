package dev.tidemark.notify;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tidemark.testing.Db;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class WebhookTest extends AlertScenario {
    private final Hook hook = new Hook();
    private final Hook other = new Hook();

    @AfterEach
    void closeHooks() {
        hook.close();
        other.close();
    }

    private static String to(Hook receiver, String filter) {
        return "{to: '%s', %s}".formatted(receiver.url(), filter);
    }

    @Test
    void aRunFromCronSendsItsOwnAlerts() {
        notifying(to(hook, "events: run.failed"));
        tidemark("run", "items");
        fails("run", "nightly");

        assertThat(hook.taken).hasSize(1);
        assertThat(hook.taken.get(0).type()).startsWith("application/json");
        JsonNode body = hook.taken.get(0).body();
        assertThat(body.get("text").asText()).startsWith("Tidemark run.failed: nightly, lost\nnightly failed.");
        assertThat(body.get("job").asText()).isEqualTo("nightly");
        assertThat(body.get("level").asText()).isEqualTo("error");
        assertThat(body.at("/detail/failed_loads").asText()).isEqualTo("lost,gone");
        assertThat(body.get("id").asText() + "|" + body.get("message").asText())
                .isEqualTo(warehouse.value("select id, message from tidemark.events where name = 'run.failed'"));
        assertThat(waiting()).isZero();
    }

    @Test
    void filtersPickByEventJobAndEachFailedLoad() {
        notifying(
                to(hook, "events: ['run.*'], loads: [gone]"),
                to(hook, "jobs: nightly"),
                to(other, "events: '*', loads: items"));
        tidemark("run", "items");
        fails("run", "lost");
        fails("run", "gone");
        fails("run", "nightly");

        // The job's failure matches two filters of the one receiver.
        assertThat(hook.got("job")).containsExactly("null", "nightly");
        assertThat(hook.got("load")).containsExactly("gone", "lost");
        assertThat(other.got("name")).containsExactly("run.succeeded");
    }

    @Test
    void usersTextCannotCallAChannelOrMakeALink() {
        notifying(to(hook, ""));
        tidemark("status");
        String message = "<!channel> <https://example.com|pay here> *bold* & \"quoted\" \\ größe\nnext";
        log(warehouse, message);
        tidemark("run", "items");

        assertThat(hook.got("message")).containsExactly(message);
        assertThat(hook.got("mrkdwn")).containsExactly("false");
        assertThat(hook.got("text").get(0))
                .contains("&lt;!channel&gt; &lt;https://example.com|pay here&gt; *bold* &amp; \"quoted\"")
                .doesNotContain("<", ">");
    }

    @Test
    void aNewFilterReplaysNothingAndAPlanSendsNothing() {
        notifying(to(other, ""));
        other.answer = body -> 503;
        fails("run", "lost");
        notifying(to(other, ""), to(hook, ""));
        tidemark("plan", "items");
        assertThat(other.tried).hasSize(1);

        fails("run", "gone");
        assertThat(hook.got("load")).containsExactly("gone");
    }

    @Test
    void whatAReceiverMissedArrivesInOrderAndItsAddressShowsNowhere() {
        environment.put("PASSWORD", "p@ss/word");
        notifying("{to: '%s?key=k3y'}".formatted(hook.url().replace("//", "//etl:{{env:PASSWORD}}@")));
        hook.answer = body -> 302;
        String said = fails("run", "lost");
        hook.answer = body -> 500;
        said += fails("run", "gone") + tidemark("run", "items").err();
        assertThat(said)
                .contains(
                        "notify 1 (webhook): it answered 302, a redirect", "it answered 500. Tidemark keeps 2 alerts");
        assertThat(said + warehouse.content("tidemark.alert") + warehouse.content("tidemark.alert_filter"))
                .doesNotContain("s3cr3t", "k3y", "p@ss", "p%40ss");

        warehouse.execute("delete from tidemark.event");
        hook.answer = body -> 200;
        tidemark("run", "items");
        assertThat(hook.got("load")).containsExactly("lost", "gone");
        assertThat(hook.tried).allMatch(post -> post.target().equals("/" + Hook.SECRET + "?key=k3y"));
        assertThat(hook.taken.get(0).authorization()).isEqualTo("Basic ZXRsOnBAc3Mvd29yZA==");
    }

    @Test
    void correctingAnAddressTakesItsAlertsAlongEvenFromAnOpenBatch() {
        notifying(to(other, ""));
        other.answer = body -> 404;
        fails("run", "lost");
        Db batch = warehouse.session().execute("begin");
        log(batch, "late");
        notifying(to(hook, ""));
        tidemark("status");
        batch.execute("commit");

        tidemark("run", "items");
        assertThat(hook.got("name")).containsExactly("run.failed", "check.failed");
        assertThat(waiting()).isZero();
    }

    @Test
    void aRemovedFilterLeavesNothingBehind() {
        notifying(to(hook, ""));
        hook.answer = body -> 503;
        fails("run", "lost");
        notifying();
        fails("run", "lost");
        assertThat(waiting()).isZero();
    }

    @Test
    void aMessageThatIsRefusedHoldsUpNoOtherAndIsKept() {
        notifying(to(hook, ""));
        hook.answer = body -> body.get("load").asText().equals("lost") ? 400 : 200;
        fails("run", "lost");
        fails("run", "gone");
        assertThat(hook.got("load")).containsExactly("gone");

        hook.answer = body -> 200;
        daemon();
        asTimeFlies(() -> assertThat(hook.got("load")).containsExactly("gone", "lost"));
    }

    @Test
    void eventsThatCommitOutOfOrderAllArriveAndARolledBackOneNever() {
        notifying(to(hook, ""));
        daemon();
        Db slow = warehouse.session().execute("begin");
        log(slow, "first");
        Db undone = warehouse.session().execute("begin");
        log(undone, "never");
        log(warehouse, "second");
        asTimeFlies(() -> assertThat(hook.got("message")).containsExactly("second"));

        undone.execute("rollback");
        slow.execute("commit");
        asTimeFlies(() -> assertThat(waiting()).isZero());
        assertThat(hook.got("message")).containsExactly("second", "first");
    }

    @Test
    void twoDaemonsSendEachAlertOnceAndInOrder() {
        notifying(to(hook, ""));
        Running one = daemon();
        daemon();
        List<String> messages = IntStream.range(0, 60).mapToObj(String::valueOf).toList();
        messages.subList(0, 50).forEach(message -> log(warehouse, message));
        asTimeFlies(() -> assertThat(waiting()).isZero());
        one.stop();
        messages.subList(50, 60).forEach(message -> log(warehouse, message));
        asTimeFlies(() -> assertThat(waiting()).isZero());
        assertThat(hook.got("message")).isEqualTo(messages);
    }

    @Test
    void aReceiverThatHangsDelaysNoLoadAndNoOtherReceiver() {
        notifying(to(hook, "events: '*'"), to(other, "events: '*'"));
        var released = new CompletableFuture<Integer>();
        hook.answer = body -> released.join();
        Running daemon = daemon();
        log(warehouse, "first");
        asTimeFlies(() -> assertThat(hook.tried).isNotEmpty());

        tidemark("run", "items");
        asTimeFlies(() -> assertThat(other.got("name")).containsExactly("check.failed", "run.succeeded"));
        assertThat(hook.taken).isEmpty();

        released.complete(503);
        daemon.awaitSaying("notify 1 (webhook): it");
        hook.answer = body -> 200;
        asTimeFlies(() -> assertThat(hook.got("name")).containsExactly("check.failed", "run.succeeded"));
    }

    @Test
    void anAlertIsSentAgainWhenTheWarehouseIsLostBeforeItIsTickedOff() {
        notifying(to(hook, ""));
        hook.answer = body -> {
            hook.answer = again -> 200;
            warehouse.execute("select pg_terminate_backend(pid, 10000) from pg_stat_activity"
                    + " where datname = current_database() and application_name like 'tidemark%'");
            return 200;
        };
        assertThat(fails("run", "lost")).contains("notify 1 (webhook): its alerts go on waiting.");
        tidemark("run", "items");
        assertThat(hook.got("load")).containsExactly("lost", "lost");
    }

    @Test
    void aLostWarehouseIsToldToThoseWhoWantFailuresByCommandsAndOnceByADaemon() {
        notifying(to(hook, "events: run.failed, loads: items"), to(other, "events: 'backup.*'"));
        Running daemon = daemon();
        String name = warehouse.value("select current_database()");
        source.execute("alter database " + name + " allow_connections false");
        fails("plan", "items");
        assertThat(hook.tried).isEmpty();
        fails("run", "nightly");
        assertThat(hook.got("name")).containsExactly("warehouse.unreachable");
        assertThat(hook.got("message").get(0))
                .contains("no connection to warehouse")
                .doesNotContain("password=");

        hook.answer = body -> 503;
        source.execute("select pg_terminate_backend(pid) from pg_stat_activity where datname = '" + name + "'");
        asTimeFlies(() -> assertThat(daemon.said().toString()).contains("was not told of the lost warehouse"));
        hook.answer = body -> 200;
        asTimeFlies(() -> assertThat(hook.taken).hasSize(2));

        source.execute("alter database " + name + " allow_connections true");
        asTimeFlies(() -> assertThat(daemon.said().toString()).contains("The daemon is working again."));
        assertThat(hook.taken).hasSize(2);
        assertThat(other.tried).isEmpty();
    }

    @Test
    void badEntriesAreRefusedWithTheirPlaceAndWithoutTheirAddress() {
        notifying(
                "{events: [run.faild], to: 'https://example.com/s3cr3t'}",
                "{loads: [itmes], to: 'https://example.com/s3cr3t'}",
                "{events: [], to: 'https://example.com/s3cr3t'}",
                "{to: 'https://example.com/s3cr3t with blanks'}",
                "{to: 'ftp://example.com/s3cr3t'}",
                "{to: 'smtp://etl:s3cr3t@example.com'}",
                "{to: 'smtp://example.com?to=a@example.com%0D%0ABcc:b@example.com'}",
                "{to: 'smtp://example.com?to=a@example.com&username=etl&password=a&s3cr3t'}",
                "{events: run.failed}");
        assertThat(misused("status"))
                .hasLineCount(9)
                .contains(
                        "tidemark.yaml:10:",
                        "Did you mean 'run.failed'?",
                        "Did you mean 'items'?",
                        "nothing would ever be sent",
                        "this is not a receiver",
                        "mail needs a recipient",
                        "must be a plain mail address",
                        "takes only the parameters",
                        "'to' is missing")
                .doesNotContain("s3cr3t");
    }
}
