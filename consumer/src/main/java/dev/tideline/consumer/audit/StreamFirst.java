package dev.tideline.consumer.audit;

import dev.tideline.common.Threads;
import java.time.Duration;
import java.time.Instant;

/** The pace of a background audit: it waits while the consumer has a backlog, but not for ever. */
final class StreamFirst implements Pace {
    private static final Duration CALM_AFTER = Duration.ofSeconds(3);

    /** A backlog that lasts longer is how this pipeline runs, and its tables need audits too. */
    private static final Duration LONGEST_WAIT = Duration.ofMinutes(10);

    /** How long a scan may keep the only connection from rows that wait for it. */
    private static final Duration LONGEST_HOLD = Duration.ofSeconds(1);

    /** A table whose scan has given way for this long is read to its end. */
    private static final Duration LONGEST_DELAY = Duration.ofHours(1);

    private static final Duration STEP = Duration.ofMillis(100);

    private final boolean oneConnection;
    private volatile Instant backlogSince = Instant.MIN;
    private volatile Instant calmFrom = Instant.MIN;
    private volatile boolean writing;
    private volatile boolean stopped;
    private Duration rested = Duration.ZERO;
    private boolean insist;

    StreamFirst(boolean oneConnection) {
        this.oneConnection = oneConnection;
    }

    void update(boolean backlog, boolean anyWriting) {
        Instant now = Instant.now();
        if (backlog) {
            backlogSince = calmFrom.isBefore(now) ? now : backlogSince;
            calmFrom = now.plus(CALM_AFTER);
        }
        writing = anyWriting;
    }

    /** Begins the turn of a table whose audit last came to an end at this time. */
    void begin(Instant ended) {
        insist = ended.plus(LONGEST_DELAY).isBefore(Instant.now());
    }

    void stop() {
        stopped = true;
    }

    @Override
    public void rest() {
        holding(Duration.ZERO);
        while (calmFrom.isAfter(Instant.now())
                && backlogSince.plus(LONGEST_WAIT).isAfter(Instant.now())) {
            Threads.pause(STEP);
            rested = rested.plus(STEP);
        }
    }

    @Override
    public void holding(Duration time) {
        if (stopped) {
            throw new Postponed("the consumer is stopping");
        }
        if (oneConnection && writing && !insist && time.compareTo(LONGEST_HOLD) > 0) {
            throw new Postponed("rows are waiting for the only connection");
        }
    }

    @Override
    public Duration rested() {
        return rested;
    }
}
