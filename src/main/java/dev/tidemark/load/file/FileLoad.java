package dev.tidemark.load.file;

import dev.tidemark.Words;
import dev.tidemark.database.TableName;
import dev.tidemark.load.Definition;
import dev.tidemark.load.Delivering;
import dev.tidemark.load.Findings;
import dev.tidemark.load.LoadRun;
import dev.tidemark.load.LoadStatus;
import dev.tidemark.load.Piece;
import dev.tidemark.load.Verdict;
import dev.tidemark.transfer.Writes;
import java.nio.file.Path;
import java.util.List;

/** Loads the files that land in a folder, each as one batch and one run ID. */
public record FileLoad(Definition definition, FileSettings settings) implements Delivering {
    /** The folder in which its files land. */
    public Path folder() {
        return settings.inbox().folder();
    }

    /** Whether a run would take this file of its folder, at once or when it has settled. */
    public boolean takes(Path file) {
        String name = file.getFileName().toString();
        return settings.inbox().matches(name) && !settings.inbox().lacksDoneFile(name);
    }

    /** The files that it {@linkplain #takes takes}. */
    public List<Path> waiting() {
        return settings.inbox().files().stream()
                .map(FileState::path)
                .filter(this::takes)
                .toList();
    }

    @Override
    public Writes writes() {
        return Writes.INSERT;
    }

    @Override
    public List<TableName> targets() {
        return List.of(settings.target());
    }

    @Override
    public String route() {
        return "file";
    }

    @Override
    public List<Piece> plan(LoadRun run) {
        return new WaitingFiles(fileRun(run)).plan();
    }

    @Override
    public List<Verdict> verify(LoadRun run) {
        return List.of(new Verification(fileRun(run)).verdict());
    }

    @Override
    public LoadStatus status(LoadRun run) {
        return new Inspection(fileRun(run)).status();
    }

    @Override
    public void check(LoadRun run, Findings findings) {
        new Inspection(fileRun(run)).check(findings);
    }

    /** The run IDs are kept: under new ones, the same rows would be there twice. */
    @Override
    public void reset(LoadRun run) {
        long files = fileRun(run).ledger().oweAll();
        run.say("the next run reads again what done/ still has of " + Words.count(files, "file") + ".");
    }

    @Override
    public List<Piece> skip(LoadRun run, long runId) {
        return List.of(new SkipAndReload(fileRun(run)).skip(runId));
    }

    @Override
    public List<Piece> reload(LoadRun run, long runId) {
        return List.of(new SkipAndReload(fileRun(run)).reload(runId));
    }

    private FileRun fileRun(LoadRun run) {
        return new FileRun(run, settings, new FileTarget(run, settings));
    }
}
