package dev.tideline.producer.flow;

import dev.tideline.common.db.Database;
import dev.tideline.common.state.Reporter;
import dev.tideline.producer.read.ReadAgain;
import dev.tideline.producer.read.Reshaped;
import dev.tideline.producer.select.Listing;
import dev.tideline.producer.select.RowsHidden;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps one table going, whatever goes wrong with it: opens it, reopens it when it changes, and retries. */
final class TableFlow {
    private static final Logger LOG = LoggerFactory.getLogger(TableFlow.class);
    private static final Duration PATIENCE = Duration.ofSeconds(30);
    private static final Duration FIRST_RETRY = Duration.ofMillis(250);
    private static final Duration LONGEST_RETRY = Duration.ofSeconds(10);
    private static final Duration LONGEST_SLEEP = Duration.ofSeconds(1);

    private final String topic;
    private final TableOpener opener;
    private final Crew crew;
    private final Database database;
    private final StatusBoard status;
    private final Turn turn;
    private final Queue<Errand> errands = new ConcurrentLinkedQueue<>();
    private volatile Listing.Entry entry;
    private volatile boolean removed;
    private @Nullable OpenTable table;
    private volatile boolean announced;
    private volatile boolean finished;
    private Instant lookAgain = Instant.EPOCH;
    private Instant failingSince = Instant.EPOCH;
    private int failures;

    TableFlow(Listing.Entry entry, String topic, TableOpener opener, Crew crew, Database database, Reporter reporter) {
        this.entry = entry;
        this.topic = topic;
        this.opener = opener;
        this.crew = crew;
        this.database = database;
        this.status = new StatusBoard(entry.name(), reporter);
        this.turn = crew.turn(this::step);
        crew.unannounced().incrementAndGet();
    }

    void wake() {
        turn.wake();
    }

    void watch(@Nullable Instant silentSince) {
        if (!finished) {
            status.watch(silentSince);
        }
    }

    boolean isNew() {
        return !announced;
    }

    void update(Listing.Entry now) {
        entry = now;
    }

    /** The table takes the goal up in its next turn. */
    CompletableFuture<Errand.Result> pursue(Goal goal) {
        Errand errand = new Errand(goal);
        errands.add(errand);
        return errand.result;
    }

    /** Ends the table's work in its next turn. */
    void remove() {
        removed = true;
        wake();
    }

    /** Once true, the table may be given to another flow. */
    boolean isOver() {
        return removed && finished;
    }

    private Optional<Duration> step() {
        Errand errand = errands.peek();
        try {
            if (removed) {
                leave();
            }
            return finished ? Optional.empty() : Optional.of(advance(errand));
        } catch (SQLException | RuntimeException e) {
            LOG.debug("{} failed", entry.name(), e);
            return crew.hasEnded() ? Optional.empty() : Optional.of(failed(e, errand));
        } finally {
            if (!announced) {
                announced = true;
                crew.unannounced().decrementAndGet();
            }
        }
    }

    private Duration advance(@Nullable Errand errand) throws SQLException {
        Instant began = Instant.now();
        if (errand != null && !errand.takenUp) {
            errand.takenUp = true;
            lookAgain = began;
        }
        OpenTable open = table;
        if (open != null && !lookAgain.isAfter(began)) {
            lookAgain = began.plus(crew.lookAgainEvery());
            if (opener.isCurrent(open.channel(), entry)) {
                open.channel().source().confirmColumns();
            } else {
                close();
            }
        }
        if (table == null) {
            table = opener.open(
                    entry, topic, errand != null && errand.goal.asked().allowDeletes());
            // At a random phase, so that tables that were opened together are not looked at together.
            lookAgain = began.plusMillis((long) ((double) crew.lookAgainEvery().toMillis() * (0.5 + Math.random())));
            return Duration.ZERO;
        }
        if (crew.unannounced().get() > 0 && !table.channel().ledger().isLoaded()) {
            return Duration.ofMillis(20);
        }
        Optional<Instant> more = table.work(errand, crew.slow(), turn::wake);
        if (!table.sweeper().isRunning()) {
            failures = 0;
        }
        Optional<Trouble> trouble = more.isEmpty() ? table.conclude() : table.trouble();
        if (failures == 0) {
            status.working(table, trouble.orElse(null), began, more.isEmpty());
        }
        if (more.isEmpty()) {
            answer(trouble);
            return Duration.ZERO;
        }
        Instant now = Instant.now();
        return more.get().isAfter(now.plus(LONGEST_SLEEP)) ? LONGEST_SLEEP : Duration.between(now, more.get());
    }

    private Duration failed(Exception error, @Nullable Errand errand) {
        Instant now = Instant.now();
        failingSince = failures++ == 0 ? now : failingSince;
        lookAgain = Instant.EPOCH;
        Trouble trouble = Trouble.of(error, database);
        OpenTable open = table;
        if (errand != null) {
            errand.sweeping = false;
        }
        if (open != null && error instanceof RowsHidden) {
            // Polls may have passed rows that they were not shown.
            open.sweeper().owe();
        }
        // A changed table often shows itself as an error first.
        boolean excused = error instanceof Reshaped
                || error instanceof ReadAgain
                || (failures == 1 && open != null && !trouble.isPassing());
        boolean givenUp =
                !excused && (!trouble.isPassing() || failingSince.plus(PATIENCE).isBefore(now));
        try {
            if (open != null) {
                open.interrupt(givenUp ? trouble.message() : null);
            }
        } catch (RuntimeException e) {
            LOG.debug("The publisher has ended", e);
        }
        if (excused) {
            return failures == 1 ? Duration.ZERO : FIRST_RETRY;
        }
        if (!trouble.isPassing()) {
            opener.trackers().paused(entry.name());
        }
        // A command that ends with a mistake in the configuration says so itself, once.
        if (errand == null || !errand.goal.isLast() || trouble.exitCode() != 2) {
            status.failing(trouble);
        }
        if (errand != null && givenUp) {
            answer(Optional.of(trouble));
        }
        Duration wait = FIRST_RETRY.multipliedBy(1L << Math.min(failures - 1, 10));
        return errands.isEmpty() || !givenUp ? Collections.min(List.of(wait, LONGEST_RETRY)) : Duration.ZERO;
    }

    private void answer(Optional<Trouble> trouble) {
        Errand errand = errands.remove();
        finished = errand.goal.isLast();
        errand.result.complete(new Errand.Result(trouble.orElse(null), errand.unsweptSince));
    }

    private void leave() {
        close();
        finished = true;
        errands.forEach(errand -> errand.result.complete(new Errand.Result(null, null)));
    }

    private void close() {
        OpenTable open = table;
        if (open != null) {
            opener.close(open);
            table = null;
        }
        Errand errand = errands.peek();
        if (errand != null) {
            errand.sweeping = false;
        }
    }
}
