package dev.tidemark.job;

import dev.tidemark.config.Config;
import dev.tidemark.config.ConfigFault;
import dev.tidemark.config.Section;
import dev.tidemark.config.Value;
import dev.tidemark.database.Database;
import dev.tidemark.database.Databases;
import dev.tidemark.database.TableName;
import dev.tidemark.load.Definition;
import dev.tidemark.load.Kind;
import dev.tidemark.load.Load;
import dev.tidemark.transfer.Selection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Reads the loads of a configuration, and refuses any that could delete rows which are not its own. */
final class LoadReader {
    private final Config config;
    private final Databases databases;
    private final List<Kind> kinds;
    private final ConfigFault.Collector faults;
    private final Map<String, Load> loads = new LinkedHashMap<>();
    private final Map<TableName, Load> writers = new HashMap<>();

    LoadReader(Config config, Databases databases, List<Kind> kinds, ConfigFault.Collector faults) {
        this.config = config;
        this.databases = databases;
        this.kinds = kinds;
        this.faults = faults;
    }

    /** The loads that could be read. */
    Map<String, Load> read() {
        config.named(Setup.LOADS).forEach((name, entry) -> faults.attempt(() -> read(name, entry)));
        return Collections.unmodifiableMap(loads);
    }

    private void read(String name, Value.Entry entry) {
        List<String> names = kinds.stream().map(Kind::name).toList();
        Value.Entry kindEntry = entry.value().entries().get(Definition.KIND.name());
        if (kindEntry == null) {
            throw entry.key().fault("the load " + name + " needs a 'kind': " + String.join(", ", names) + ".");
        }
        Kind kind = kinds.get(names.indexOf(kindEntry.value().among("kind", names)));
        Section section = entry.value().section(Setup.keysOf(kind), faults);
        Load load = section.read(
                () -> kind.read(Definition.read(name, section, config, databases), section, config), faults);
        loads.put(name, load);
        for (TableName target : load.targets()) {
            Load other = writers.putIfAbsent(target, load);
            if (other != null
                    && !(load.sharesTargets()
                            && kind.name().equals(other.definition().kind()))) {
                throw section.fault(
                        Definition.TARGET,
                        "the load " + other.name() + " fills " + target + " too, and each could delete or overwrite"
                                + " the other's rows. Give " + name + " a target of its own, and join them in a view.");
            }
            if (!load.sharesTargets() && readsWarehouse(load) && reads(section, target)) {
                throw section.fault(
                        Definition.TARGET, name + " would write the very table that it reads. Give it another target.");
            }
        }
    }

    private boolean readsWarehouse(Load load) {
        Database warehouse = databases.warehouse();
        return load.definition().source().orElse(warehouse).identity().equals(warehouse.identity());
    }

    private static boolean reads(Section section, TableName target) {
        return section.find(Selection.TABLE)
                .map(TableName::orInPublic)
                .filter(target::equals)
                .isPresent();
    }
}
