package dev.tidemark.load.netchange;

import dev.tidemark.database.TableName;
import dev.tidemark.transfer.Selection;
import java.util.List;
import java.util.Optional;

/**
 * One target of a load, as the configuration declares it.
 *
 * @param parentKey empty when the rows are the parents themselves
 */
record Export(TableName target, Selection selection, List<String> parentKey, Optional<List<String>> key) {
    boolean isParent() {
        return parentKey.isEmpty();
    }
}
