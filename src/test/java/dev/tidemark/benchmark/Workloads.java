package dev.tidemark.benchmark;

import java.util.ArrayList;
import java.util.List;

/** Every workload, in the order in which they run and are shown. */
final class Workloads {
    private Workloads() {}

    static List<Workload> all() {
        List<Workload> all = new ArrayList<>();
        all.addAll(FirstLoad.workloads());
        all.addAll(Satellites.workloads());
        all.addAll(FromMariaDb.workloads());
        all.addAll(Reloads.workloads());

        all.addAll(FileLoads.workloads());
        all.addAll(Snapshots.workloads());
        all.addAll(NetChanges.workloads());

        all.addAll(Verifying.workloads());

        all.addAll(IdleRuns.workloads());

        all.addAll(Soak.workloads());

        all.addAll(Shapes.workloads());
        return all;
    }
}
