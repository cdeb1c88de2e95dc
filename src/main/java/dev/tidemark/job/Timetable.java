package dev.tidemark.job;

import dev.tidemark.load.Load;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.List;
import java.util.function.Predicate;

/** The days on which the schedules run a load. */
record Timetable(Setup setup) {
    /** Every day, for a load that no schedule runs: something else does, and its days are unknown. */
    Predicate<LocalDate> daysOf(Load load) {
        List<Schedule> schedules = setup.jobs().values().stream()
                .filter(job -> !job.schedule().isEmpty() && leadsTo(job, load))
                .map(Job::schedule)
                .toList();
        return day -> schedules.isEmpty() || schedules.stream().anyMatch(schedule -> ticksOn(schedule, day));
    }

    private boolean leadsTo(Job first, Load load) {
        return setup.chain(first.name()).stream()
                .anyMatch(job -> setup.loadsOf(job).contains(load));
    }

    private static boolean ticksOn(Schedule schedule, LocalDate day) {
        ZoneId zone = schedule.zone();
        Instant end = day.plusDays(1).atStartOfDay(zone).toInstant();
        return schedule.next(day.atStartOfDay(zone).toInstant().minusSeconds(1))
                .filter(end::isAfter)
                .isPresent();
    }
}
