package dev.tideline.producer.flow;

import static java.util.stream.Collectors.joining;

import dev.tideline.common.Progress;
import dev.tideline.common.config.Capture;
import dev.tideline.common.config.Schedule;
import dev.tideline.common.config.Sweep;
import dev.tideline.common.state.TableStatus;
import dev.tideline.producer.position.Ledger;
import dev.tideline.producer.sweep.Sweeper;
import dev.tideline.producer.track.Channel;
import dev.tideline.producer.track.Load;
import dev.tideline.producer.track.Tracker;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** Does one table's next short piece of work: a part of its load, a poll, or a half of a sweep. */
final class OpenTable {
    private static final Duration IDLE_POLL = Duration.ofSeconds(1);
    private static final Duration IDLE_STEP = Duration.ofMillis(250);
    private static final Duration CATCHING_UP = Duration.ofMillis(50);
    private static final Duration BUSY_POLL = Duration.ofMillis(100);

    private final Channel channel;
    private final Ledger ledger;
    private final Tracker tracker;
    private final Sweeper sweeper;
    private final Progress progress;
    private final AtomicBoolean closed;
    private @Nullable Load load;
    private Instant nextPoll;
    private Duration pace = IDLE_POLL;
    private Duration lastIdleCost = Duration.ZERO;

    OpenTable(Channel channel, Tracker tracker, Sweeper sweeper, Progress progress, AtomicBoolean closed) {
        this.channel = channel;
        this.ledger = channel.ledger();
        this.tracker = tracker;
        this.sweeper = sweeper;
        this.progress = progress;
        this.closed = closed;
        Instant now = Instant.now();
        this.nextPoll = channel.table().settings().poll() instanceof Schedule.Cron cron ? cron.next(now) : now;
    }

    Channel channel() {
        return channel;
    }

    Tracker tracker() {
        return tracker;
    }

    Sweeper sweeper() {
        return sweeper;
    }

    /**
     * Returns when there is more to do; nothing if the errand is done.
     *
     * @param slow runs long comparisons, and {@code wake} when each has ended
     */
    Optional<Instant> work(@Nullable Errand errand, Executor slow, Runnable wake) throws SQLException {
        Duration wait = tracker.prepare();
        if (!wait.isZero()) {
            return Optional.of(Instant.now().plus(wait));
        }
        channel.outlet().watchForForeignRecords(channel.log(), sweeper::owe);
        boolean thorough = errand != null && !errand.polled && ledger.loadedTo() == null;
        if (!tracker.follow(thorough, wake, sweeper::owe)) {
            return Optional.of(Instant.now().plus(CATCHING_UP));
        }
        if (ledger.loadedTo() != null) {
            boolean done = loadPiece(errand) && errand != null && errand.loadsAll && !ledger.isSweepOwed();
            return done ? Optional.empty() : Optional.of(Instant.now());
        }
        if (errand != null && isLogged()) {
            errand.polled = true;
        }
        if (mayPoll() && (thorough || !nextPoll.isAfter(Instant.now()))) {
            poll(thorough);
            if (errand != null) {
                errand.polled = true;
            }
        }
        if (!sweeper.isRunning()) {
            if (errand != null) {
                boolean off = channel.table().settings().sweep() instanceof Sweep.Never;
                Goal.Asked asked = errand.goal.asked();
                errand.sweeping =
                        asked.sweeps() || (asked.unlessNever() && !off) || sweeper.isWanted(errand.goal::spend);
                if (!errand.sweeping) {
                    errand.unsweptSince = tracker.missesNothing() ? null : sweeper.last();
                    return Optional.empty();
                }
                sweeper.start(asked.full(), slow, wake);
            } else if (!sweeper.due().isAfter(Instant.now())) {
                sweeper.start(false, slow, wake);
            }
        }
        boolean ours = errand != null && errand.sweeping;
        if (sweeper.finish(errand != null && ours && errand.goal.asked().allowDeletes()) && errand != null) {
            return ours ? Optional.empty() : Optional.of(Instant.now());
        }
        Instant sweep = sweeper.isRunning() ? Instant.MAX : sweeper.due();
        return Optional.of(mayPoll() && nextPoll.isBefore(sweep) ? nextPoll : sweep);
    }

    /** Commits the position as it stands, and says what keeps the table from being clean. */
    Optional<Trouble> conclude() {
        tracker.save(true);
        channel.outlet().flush();
        channel.outlet().drain();
        return trouble();
    }

    /** Hands over what a failed pass had read. Its run ends with the error, or with none goes on when it is retried. */
    void interrupt(@Nullable String error) {
        if (error == null) {
            channel.outlet().flush();
        } else {
            channel.outlet().fail(error);
            channel.outlet().drain();
        }
    }

    Optional<Trouble> trouble() {
        return tracker.stalled()
                .map(why -> new Trouble(TableStatus.State.STALLED, why, 1))
                .or(this::ownTrouble);
    }

    private Optional<Trouble> ownTrouble() {
        if (sweeper.hold().isPresent() || ledger.skipped().isEmpty()) {
            return sweeper.hold().map(Trouble::stopped);
        }
        return Optional.of(Trouble.stopped(ledger.skipped().entrySet().stream()
                .map(row -> row.getKey() + " (" + row.getValue() + ")")
                .collect(joining(
                        "; ",
                        "Other rows flow, but these cannot be published: ",
                        ". Correct them, or leave them out with 'where' or 'exclude'."))));
    }

    private boolean loadPiece(@Nullable Errand errand) throws SQLException {
        // The log's changes may take a loaded row back, until they have caught up with the load.
        if (errand != null && !isLogged() && List.of().equals(ledger.loadedTo())) {
            errand.loadsAll = true;
        }
        if (load == null) {
            load = new Load(channel, tracker, progress);
        }
        if (!load.piece()) {
            return false;
        }
        load.close();
        load = null;
        sweeper.recall();
        return true;
    }

    private boolean isLogged() {
        return channel.table().capture() == Capture.CDC;
    }

    /** While a sweep is owed, a key that no index guards may be repeated. */
    private boolean mayPoll() {
        return channel.table().capture() == Capture.WATERMARK
                && ledger.isLoaded()
                && (channel.table().uniqueKey() || !ledger.isSweepOwed());
    }

    private void poll(boolean thorough) throws SQLException {
        Instant began = Instant.now();
        boolean found = tracker.poll(thorough);
        tracker.save(false);
        channel.outlet().end(false);
        Schedule schedule = channel.table().settings().poll();
        if (schedule != null) {
            nextPoll = schedule.next(began);
            return;
        }
        pace = found ? BUSY_POLL : Collections.min(List.of(IDLE_POLL, pace.multipliedBy(2)));
        // A poll that scans a table with no index on its watermark must not keep a connection busy.
        Duration cost = found ? Duration.ZERO : Duration.between(began, Instant.now());
        Duration rest = Collections.min(List.of(cost, lastIdleCost)).multipliedBy(3);
        lastIdleCost = cost;
        nextPoll = began.plus(Collections.max(List.of(pace, rest)));
        if (pace.equals(IDLE_POLL)) {
            // Idle tables poll together, since waking a thread for each costs as much as the poll.
            nextPoll = nextPoll.minusMillis(nextPoll.toEpochMilli() % IDLE_STEP.toMillis());
        }
    }

    void close() {
        closed.set(true);
        tracker.close();
        sweeper.close();
        if (load != null) {
            load.close();
        }
    }
}
