package dev.tidemark.trial;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.testing.Db;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Compares every target with what it should hold, by plain SQL and none of Tidemark's own comparing. */
record Judge(Db source, Db warehouse, Path home) {
    private static final String LEDGER = "(select * from ledger where amount % 10 <> 0)";

    void requireAllEqual(List<String> dropped) {
        equal("invoice", "dw.invoice");
        equal("click", "dw.click");
        equal("customer", "dw.customer");
        equal(LEDGER, "dw.ledger");
        equal("(select l.* from ledger_line l join " + LEDGER + " p on p.id = l.ledger_id)", "dw.ledger_line");
        equal(
                "receivable",
                "(select id, amount, note from dw.open_ar_latest where tm_snapshot_date = (select max(tm_snapshot_date) from dw.open_ar))");

        for (String table : List.of("dw.reading", "dw.reading_copy")) {
            assertThat(warehouse.rows("select file, meter, value from " + table + " order by 1, 2"))
                    .as(table)
                    .isEqualTo(dropped);
        }
        assertThat(warehouse.rows("select file, meter, value from dw.s_meter order by 1, 2"))
                .as("dw.s_meter")
                .isEqualTo(warehouse.rows("""
                        select file, meter, value from (
                            select *, lag(value) over (partition by meter order by file) as before from dw.reading) r
                        where before is distinct from value order by 1, 2"""));
        assertThat(files("inbox", ".csv")).as("files left in the inbox").isEmpty();
        requireWholePostings();
    }

    private void equal(String inSource, String target) {
        assertThat(warehouse.content(target)).as(target).isEqualTo(source.content(inSource));
    }

    /** Money only moves between receivables, so a posting that is torn, partial or doubled cannot add up. */
    private void requireWholePostings() {
        List<String> postings = warehouse.rows("select count(*), sum(amount) from dw.open_ar group by tm_run_id");
        assertThat(postings).as("dw.open_ar").containsOnly(Business.RECEIVABLES + "|0");
        assertThat(warehouse.value("""
                        select count(distinct coalesce(r.resumes, r.id)) from tidemark.run r
                        join tidemark.run_step s on s.run = r.id and s.load = 'open_ar' and s.rows_inserted > 0"""))
                .as("runs that posted, against postings")
                .isEqualTo(String.valueOf(postings.size()));
        List<Path> backups = files("backups", ".csv");
        assertThat(backups).as("backups").hasSameSizeAs(postings);
        for (Path backup : backups) {
            assertThat(lines(backup)).as(backup.toString()).isEqualTo(Business.RECEIVABLES + 1);
        }
    }

    private List<Path> files(String folder, String ending) {
        try (Stream<Path> files = Files.list(home.resolve(folder))) {
            return files.filter(file -> file.toString().endsWith(ending)).toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static int lines(Path file) {
        try {
            return Files.readAllLines(file).size();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
