package dev.tidemark.load.runid;

import dev.tidemark.load.KindContract;
import org.junit.jupiter.api.Nested;

class RunIdContractTest {
    abstract static class FromStaging extends KindContract {
        abstract String write();

        @Override
        protected String load() {
            return "kind: run-id\ntable: item\ntarget: dw.item\nrun_ids_per_transaction: 1\n" + write();
        }

        @Override
        protected void createSource() {
            warehouse.execute("create table item (" + COLUMNS + ", tm_run_id bigint)");
        }

        @Override
        protected void deliver(int delivery, String query) {
            warehouse.execute("insert into item select *, " + delivery + " from (" + query + ") delivered");
        }
    }

    @Nested
    class Satellite extends FromStaging {
        @Override
        String write() {
            return "write: satellite\nkey: [id]";
        }

        @Override
        protected String current() {
            return "dw.item_current";
        }
    }

    @Nested
    class NewKeys extends FromStaging {
        @Override
        String write() {
            return "write: new-keys\nkey: [id]";
        }
    }

    @Nested
    class Append extends FromStaging {
        @Override
        String write() {
            return "write: append";
        }
    }
}
