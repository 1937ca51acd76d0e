package dev.tideline.producer.flow;

import dev.tideline.common.model.TableName;
import dev.tideline.common.state.Reporter;
import dev.tideline.common.state.TableStatus;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Says how one table fares, in words that stay the same while nothing happens. */
final class StatusBoard {
    private static final Duration SWEEP_SHOWN_EVERY = Duration.ofMinutes(5);

    /** A table has a turn every second, so one that has had none for this long is waiting for the source. */
    private static final Duration OVERDUE = Duration.ofSeconds(10);

    private final TableName name;
    private final Reporter reporter;
    private Instant upToDate = Instant.now();
    private @Nullable String position;
    private @Nullable Instant lastSweep;
    private @Nullable TableStatus own;
    private Instant lastTurn = Instant.now();
    private @Nullable Instant silentSince;
    private boolean overdue;

    StatusBoard(TableName name, Reporter reporter) {
        this.name = name;
        this.reporter = reporter;
    }

    /**
     * @param began when the turn that has just ended well began
     * @param exact a command waits for this table, so even a sweep that soon follows another is shown
     */
    synchronized void working(OpenTable table, @Nullable Trouble trouble, Instant began, boolean exact) {
        boolean loaded = table.channel().ledger().isLoaded();
        boolean behind = !loaded
                || table.sweeper().hold().isPresent()
                || table.tracker().stalled().isPresent();
        Instant backlog = table.tracker().behindSince().orElse(null);
        upToDate = behind || silentSince != null ? upToDate : Objects.requireNonNullElse(backlog, began);
        position = table.tracker().position().orElse(null);
        Instant swept = table.sweeper().last();
        if (loaded
                && (exact
                        || lastSweep == null
                        || lastSweep.plus(SWEEP_SHOWN_EVERY).isBefore(swept))) {
            lastSweep = swept;
        }
        Instant since = behind ? upToDate : backlog;
        String blocked = table.tracker().blockedBy().orElse(null);
        if (trouble != null) {
            report(trouble.status(name, since, position, lastSweep));
        } else if (!loaded) {
            report(TableStatus.State.LOADING, "Its first load is under way.", null, since);
        } else if (blocked != null) {
            report(TableStatus.State.BLOCKED, blocked, "End that transaction if it was forgotten.", null);
        } else {
            report(TableStatus.State.IDLE, null, null, since);
        }
    }

    synchronized void failing(Trouble trouble) {
        report(trouble.status(name, upToDate, position, lastSweep));
    }

    private void report(
            TableStatus.State state, @Nullable String reason, @Nullable String next, @Nullable Instant since) {
        report(new TableStatus(name, state, reason, next, since, position, lastSweep));
    }

    private void report(TableStatus status) {
        own = status;
        lastTurn = Instant.now();
        overdue = false;
        show();
    }

    /** Says what a table cannot say while it waits: that the source has stopped answering, or that a read is slow. */
    synchronized void watch(@Nullable Instant silent) {
        boolean late = lastTurn.plus(OVERDUE).isBefore(Instant.now());
        if (late != overdue || !Objects.equals(silent, silentSince)) {
            overdue = late;
            silentSince = silent;
            show();
        }
    }

    private void show() {
        TableStatus status = own;
        Instant silent = silentSince;
        if (silent != null && (status == null || status.state() != TableStatus.State.PAUSED)) {
            reporter.report(Trouble.silent(silent)
                    .status(name, upToDate.isBefore(silent) ? upToDate : silent, position, lastSweep));
        } else if (status != null && overdue && status.state() == TableStatus.State.IDLE) {
            reporter.report(new TableStatus(
                    name,
                    status.state(),
                    "The producer is still busy with a slow read, or waits for a connection.",
                    "If the lag keeps growing, look for a slow statement in the source, or raise source.connections.",
                    upToDate,
                    position,
                    lastSweep));
        } else if (status != null) {
            reporter.report(status);
        }
    }
}
