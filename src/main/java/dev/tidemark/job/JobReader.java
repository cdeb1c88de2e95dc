package dev.tidemark.job;

import dev.tidemark.config.Config;
import dev.tidemark.config.ConfigFault;
import dev.tidemark.config.Section;
import dev.tidemark.config.Value;
import dev.tidemark.load.Load;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;

/** Reads the jobs of a configuration, and refuses any that {@code then} would run for ever. */
record JobReader(Config config, Map<String, Load> loads, ConfigFault.Collector faults) {
    /** The jobs that could be read. */
    Map<String, Job> read() {
        Map<String, Value.Entry> entries = config.named(Setup.JOBS);
        Map<String, Job> jobs = new LinkedHashMap<>();
        entries.forEach((name, entry) -> faults.attempt(() -> {
            if (loads.containsKey(name)) {
                throw entry.key().fault("a load is named " + name + " too. Commands could not tell them apart.");
            }
            Section section = entry.value().section(Job.KEYS, faults);
            jobs.put(name, section.read(() -> Job.read(name, section, config, loads, entries.keySet()), faults));
            refuseCircle(name, jobs, section);
        }));
        return Collections.unmodifiableMap(jobs);
    }

    private static void refuseCircle(String first, Map<String, Job> jobs, Section section) {
        Set<String> passed = new HashSet<>();
        for (Job job = jobs.get(first);
                job != null;
                job = job.then().map(jobs::get).orElse(null)) {
            if (!passed.add(job.name())) {
                throw section.fault(Job.THEN, "'then' leads in a circle back to " + job.name() + ".");
            }
        }
    }
}
