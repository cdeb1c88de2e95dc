package dev.tidemark.app;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.control.ControlSchema;
import dev.tidemark.testing.Scenario;
import java.util.stream.Stream;
import org.apache.commons.codec.digest.DigestUtils;
import org.junit.jupiter.api.Test;

/** What users' databases hold from a release. To change one of these, add a version and its migration. */
class StoredFormatsTest extends Scenario {
    @Test
    void versionOneOfTheControlSchemaIsAsReleased() {
        String scripts = Stream.of(
                        "runs",
                        "overrides",
                        "targets",
                        "deliveries",
                        "postings",
                        "files",
                        "windows",
                        "net-change",
                        "run_ids",
                        "queue",
                        "notify")
                .map(name -> ControlSchema.script(ControlSchema.class, name + ".sql"))
                .collect(joining());

        assertThat(DigestUtils.sha256Hex(scripts))
                .isEqualTo("691529665aa5ffceb4d157040d21767c9177b07b266b3b7d404dcb3ae2385c74");
    }

    @Test
    void aNewerControlSchemaIsLeftAlone() {
        configure("");
        tidemark("status");
        warehouse.execute("insert into tidemark.version values (999)");

        assertThat(fails("status")).contains("version 999", "Use the newer Tidemark");
    }

    /** Runs compare the functions' text, and installing compares the queue's comment. */
    @Test
    void formatOneOfTheCaptureIsAsReleased() {
        source.execute("create table sale (id integer primary key)");
        configure("loads: {sales: {kind: net-change, source: erp, table: sale, exports: [{target: ods.sale}]}}");
        tidemark("status");
        warehouse.execute("update tidemark.capture_owner set id = '00000000-0000-0000-0000-000000000001'");

        tidemark("capture", "install", "sales");

        assertThat(source.rows("""
                select oid::regprocedure || ' ' || md5(prosrc) from pg_proc where prosecdef
                union all select oid::regclass || ' ' || obj_description(oid) from pg_class where relname = 'queue'
                union all select tgname from pg_trigger where tgrelid = 'sale'::regclass
                """))
                .containsExactlyInAnyOrder(
                        "tidemark_sales_b02b0b36.queue_unkeyed() 7bc337cf98e18f39ab4bd1a05a9e17e5",
                        "tidemark_sales_b02b0b36.queue_50909ad3() c27f9cad90d0cecefb57990c53e143f6",
                        "tidemark_sales_b02b0b36.queue Changed keys for the Tidemark load sales, format 1: \"key_1\" bigint",
                        "tidemark_sales_b02b0b36_50909ad3",
                        "tidemark_sales_b02b0b36_50909ad3_truncate");
    }
}
