package dev.tideline.producer.watermark;

import dev.tideline.common.db.Condition;
import dev.tideline.producer.engine.Activity;
import dev.tideline.producer.publish.Outlet;
import dev.tideline.producer.read.RecordSink;
import dev.tideline.producer.read.SourceClock;
import dev.tideline.producer.read.Stamps;
import dev.tideline.producer.track.Channel;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads what the rule asks for, by one statement however many rows there are, and publishes what the window lacks. */
final class Polls implements RecordSink {
    private static final Duration FRESH_ENOUGH_WHEN_IDLE = Duration.ofSeconds(1);

    private final Channel channel;
    private final SourceClock clock;
    private final Probe probe;
    private final Stamps stamps;
    private final Watermark rule;
    private final Window window;
    private Instant lastPoll = Instant.EPOCH;
    private long ceiling;
    private long high;
    private boolean found;

    Polls(Channel channel, SourceClock clock, Probe probe, Watermark rule, Window window) {
        this.channel = channel;
        this.clock = clock;
        this.probe = probe;
        this.stamps = probe.stamps();
        this.rule = rule;
        this.window = window;
    }

    Watermark rule() {
        return rule;
    }

    Window window() {
        return window;
    }

    boolean poll(boolean thorough) throws SQLException {
        boolean idle = rule.settled() == rule.highest();
        boolean pinned = rule.oldestPin().isPresent();
        SourceClock.Reading reading =
                clock.read(idle ? FRESH_ENOUGH_WHEN_IDLE : thorough && pinned ? Duration.ZERO : SourceClock.FRESH);
        Watermark.Read read = rule.plan(reading.activity(), probe.proven(), thorough);
        boolean ties = read.again() && window.holdsTiesAt(read.from());
        Condition above =
                read.from() == Stamps.NONE ? stamps.isNotNull() : stamps.compare(ties ? ">=" : ">", read.from());
        ceiling = probe.ceiling(reading);
        high = Stamps.NONE;
        found = false;
        channel.outlet().begin(Outlet.POLL);
        Instant began = reading.now();
        channel.source().poll(above.and(channel.start().condition()), this);
        lastPoll = reading.now();
        rule.done(read, new Mark(lastPoll, high), Duration.between(began, lastPoll));
        return found;
    }

    Optional<Activity.OpenTransaction> pinOlderThan(Duration age) {
        return rule.oldestPin().filter(open -> open.began().plus(age).isBefore(lastPoll));
    }

    @Override
    public void accept(byte[] key, byte[] value, @Nullable String[] row) {
        if (window.offer(key, value, see(row))) {
            channel.outlet().add(key, value);
            found = true;
        }
    }

    @Override
    public void skip(byte[] key, String reason, @Nullable String[] row) {
        see(row);
        channel.ledger().skip(key, reason);
    }

    private long see(@Nullable String[] row) {
        long stamp = stamps.in(row);
        high = stamp > high && stamp <= ceiling ? stamp : high;
        return stamp;
    }
}
