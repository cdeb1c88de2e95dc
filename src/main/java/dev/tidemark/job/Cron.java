package dev.tidemark.job;

import dev.tidemark.Misuse;
import dev.tidemark.Words;
import java.text.ParseException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;
import java.util.Date;
import java.util.List;
import java.util.Optional;
import java.util.TimeZone;
import org.quartz.CronExpression;

/**
 * One expression in Quartz's notation. Quartz matches the wall clock, but what happens when the clocks change is
 * decided here: Quartz itself skips a time that does not exist, and falls silent for the hour that repeats.
 */
public final class Cron {
    private final CronExpression wallClock;

    /** Whether it names a rhythm, such as every 15 minutes, as against times of day. */
    private final boolean rhythm;

    Cron(List<String> fields, boolean rhythm) {
        this.rhythm = rhythm;
        try {
            wallClock = new CronExpression(String.join(" ", fields));
        } catch (ParseException e) {
            throw new Misuse(Words.sentence(String.valueOf(e.getMessage())));
        }
        wallClock.setTimeZone(TimeZone.getTimeZone(ZoneOffset.UTC));
    }

    public String quartz() {
        return wallClock.getCronExpression();
    }

    /**
     * The first tick after a moment. A time that the clocks skip ticks as they jump. In an hour that repeats, a rhythm
     * goes on, and a time of day ticks only the first time round.
     */
    public Optional<Instant> next(Instant moment, ZoneId zone) {
        ZoneRules rules = zone.getRules();
        Instant after = moment;
        ZoneOffset offset = rules.getOffset(moment);
        ZoneOffsetTransition change = rules.nextTransition(moment);
        while (true) {
            Optional<LocalDateTime> match = match(LocalDateTime.ofInstant(after, offset));
            if (match.isEmpty()) {
                return Optional.empty();
            }
            LocalDateTime time = match.get();
            if (change == null || time.isBefore(change.getDateTimeBefore())) {
                after = time.toInstant(offset);
                if (rhythm || offset.equals(rules.getOffset(time))) {
                    return Optional.of(after);
                }
            } else if (change.isGap() && time.isBefore(change.getDateTimeAfter())) {
                return Optional.of(change.getInstant());
            } else {
                after = change.getInstant().minusSeconds(1);
                offset = change.getOffsetAfter();
                change = rules.nextTransition(change.getInstant());
            }
        }
    }

    @SuppressWarnings("JavaUtilDate") // Quartz knows no other.
    private Optional<LocalDateTime> match(LocalDateTime after) {
        return Optional.ofNullable(wallClock.getTimeAfter(Date.from(after.toInstant(ZoneOffset.UTC))))
                .map(date -> LocalDateTime.ofInstant(date.toInstant(), ZoneOffset.UTC));
    }
}
