package dev.tidemark.control;

import dev.tidemark.database.Session;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Values that override the configuration file. {@code tidemark.set_setting} checks them, whoever sets them. */
public record Settings(Session warehouse) {
    public record Setting(String name, String value, String setBy, Instant setAt) {}

    public void set(String name, String value, String by) {
        Declarations.refusing(() -> warehouse.execute("select tidemark.set_setting(?, ?, ?)", name, value, by));
    }

    /** Whether there was one to clear. */
    public boolean clear(String name) {
        return warehouse.execute("delete from tidemark.setting where name = ?", name) > 0;
    }

    public List<Setting> list() {
        return warehouse.list(
                "select name, value, set_by, set_at from tidemark.setting order by name",
                row -> new Setting(row.text(1), row.text(2), row.text(3), row.instant(4)));
    }

    public Map<String, String> values() {
        return list().stream().collect(Collectors.toMap(Setting::name, Setting::value));
    }
}
