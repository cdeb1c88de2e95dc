package dev.tidemark.load.mirror;

import dev.tidemark.config.Config;
import dev.tidemark.config.Key;
import dev.tidemark.config.Section;
import dev.tidemark.load.Definition;
import dev.tidemark.load.Kind;
import dev.tidemark.load.Load;
import dev.tidemark.transfer.Selection;
import java.util.List;

/** Reads {@code kind: mirror}. */
public final class MirrorKind implements Kind {
    @Override
    public String name() {
        return "mirror";
    }

    @Override
    public String again(String load) {
        return "run " + load;
    }

    @Override
    public List<Key<?>> keys() {
        return Selection.keysAnd(Definition.SOURCE, Definition.TARGET, Definition.KEY);
    }

    @Override
    public Load read(Definition definition, Section section, Config config) {
        return new MirrorLoad(
                definition,
                Selection.read(section, config.properties().keySet()),
                section.require(Definition.TARGET),
                section.find(Definition.KEY));
    }
}
