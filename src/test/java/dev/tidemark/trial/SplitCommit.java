package dev.tidemark.trial;

import dev.tidemark.app.Main;
import dev.tidemark.config.Config;
import dev.tidemark.config.Key;
import dev.tidemark.config.Section;
import dev.tidemark.database.Session;
import dev.tidemark.job.Parts;
import dev.tidemark.load.Definition;
import dev.tidemark.load.Kind;
import dev.tidemark.load.Load;
import dev.tidemark.load.LoadRun;
import dev.tidemark.load.Piece;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.util.List;

/** Window loads with the fault that the trial exists to catch: the mark commits first, and the rows after it. */
record SplitCommit(Kind sound) implements Kind {
    static Parts parts() {
        Parts parts = Main.parts();
        return new Parts(
                parts.kinds().stream()
                        .map(kind -> kind.name().equals("window") ? new SplitCommit(kind) : kind)
                        .toList(),
                parts.dialects());
    }

    @Override
    public String name() {
        return sound.name();
    }

    @Override
    public List<Key<?>> keys() {
        return sound.keys();
    }

    @Override
    public Load read(Definition definition, Section section, Config config) {
        Load load = sound.read(definition, section, config);
        return (Load) Proxy.newProxyInstance(
                Load.class.getClassLoader(), new Class<?>[] {Load.class}, (self, method, arguments) -> {
                    if (method.getName().equals("plan")) {
                        var run = (LoadRun) arguments[0];
                        return load.plan(run).stream()
                                .map(piece -> split(run, piece))
                                .toList();
                    }
                    try {
                        return method.invoke(load, arguments);
                    } catch (InvocationTargetException e) {
                        throw e.getCause();
                    }
                });
    }

    /** Does the piece once to learn its progress, commits only that, and then does it for real. */
    private static Piece split(LoadRun run, Piece piece) {
        Session warehouse = run.warehouse();
        String load = run.load().name();
        return Piece.of(piece.describe(), () -> {
            piece.apply();
            String progress =
                    warehouse.one("select m::text from tidemark.mark m where load = ?", row -> row.text(1), load);
            warehouse.rollback();
            warehouse.execute("delete from tidemark.mark where load = ?", load);
            warehouse.execute("insert into tidemark.mark select (?::tidemark.mark).*", progress);
            warehouse.begin();
            return piece.apply();
        });
    }
}
