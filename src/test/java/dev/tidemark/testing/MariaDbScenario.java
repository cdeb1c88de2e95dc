package dev.tidemark.testing;

import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;

/** A story whose source {@code shop} is a new MariaDB database, which Tidemark reads with SELECT rights alone. */
@Tag("mariadb")
public abstract class MariaDbScenario extends Scenario {
    protected final MariaDbServer mariadb = MariaDbServer.shared();
    protected final Db shop = mariadb.newDatabase();
    protected String shopUrl = mariadb.reader(shop, "*");

    /** Writes a configuration with the one load {@code items}, from {@code shop} into {@code dw.item}. */
    protected void load(String keys) {
        write("tidemark.yaml", """
                zone: America/New_York
                warehouse: "%s"
                sources:
                  shop: "%s"
                properties:
                  awkward: 'a\\'' or ''{fn now()}'
                loads:
                  items: {source: shop, target: dw.item, %s}
                """.formatted(warehouse.url(), shopUrl, keys));
    }

    @AfterEach
    void closeShop() {
        shop.close();
    }
}
