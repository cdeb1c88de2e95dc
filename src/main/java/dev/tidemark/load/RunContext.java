package dev.tidemark.load;

import dev.tidemark.Console;
import dev.tidemark.config.Config;
import dev.tidemark.control.Overrides;
import dev.tidemark.database.Connections;
import dev.tidemark.database.Database;
import java.time.Clock;
import java.time.LocalDate;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * What all the steps of a run share. Settings and overrides are read once, when it begins.
 *
 * @param id the row of {@code tidemark.runs}; 0 in a preview
 * @param firstAttempt the same, or the run that this one resumes
 * @param date the day on which the first attempt began, or the one typed or passed on
 * @param dateGiven whether an operator typed the date
 * @param scheduledDays the days on which the schedules run a load; all, if none does
 */
public record RunContext(
        Config config,
        Database warehouse,
        Connections connections,
        Clock clock,
        Console console,
        Function<Load, Predicate<LocalDate>> scheduledDays,
        long id,
        long firstAttempt,
        @Nullable String job,
        LocalDate date,
        boolean dateGiven,
        boolean allowShrink,
        Map<String, String> settings,
        List<Overrides.Waiting> overrides) {

    public boolean isPreview() {
        return id == 0;
    }

    /** The file's properties, as settings have changed them. */
    public Map<String, String> properties() {
        Map<String, String> properties = new HashMap<>(config.properties());
        properties.replaceAll(settings::getOrDefault);
        return properties;
    }
}
