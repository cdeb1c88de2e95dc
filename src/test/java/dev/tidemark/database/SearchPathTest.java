package dev.tidemark.database;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.testing.Scenario;
import org.junit.jupiter.api.Test;

class SearchPathTest extends Scenario {
    @Test
    void aRoleNamedTidemarkKeepsItsTablesOutOfTheControlSchema() {
        assertThat(warehouse.rows("select current_user")).containsExactly("tidemark");
        configure("jobs:\n  make: {steps: [{sql: 'create table mine (n integer)'}]}\n");

        tidemark("run", "make");

        assertThat(warehouse.rows("select schemaname from pg_tables where tablename = 'mine'"))
                .containsExactly("public");
    }
}
