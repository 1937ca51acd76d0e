package dev.tideline.consumer.stream;

import java.time.Duration;

/** When to try rejects again: ever more rarely while none lands, and for no more than a share of the time. */
final class RetrySchedule {
    private final long firstMillis;
    private final long longestMillis;
    private final int restTimes;
    private long delay;
    private long due = Long.MAX_VALUE;

    /** @param restTimes an attempt is followed by at least this many times its length without one */
    RetrySchedule(Duration first, Duration longest, int restTimes) {
        this.firstMillis = first.toMillis();
        this.longestMillis = longest.toMillis();
        this.restTimes = restTimes;
    }

    /** Says whether there is anything to try. */
    void pending(boolean any, long now) {
        if (!any) {
            due = Long.MAX_VALUE;
        } else if (due == Long.MAX_VALUE) {
            delay = firstMillis;
            due = now + delay;
        }
    }

    void tried(boolean landed, long started, long now) {
        delay = landed ? firstMillis : Math.min(longestMillis, delay * 2);
        due = now + Math.max(delay, restTimes * (now - started));
    }

    /** In the caller's milliseconds; never, if there is nothing to try. */
    long due() {
        return due;
    }
}
