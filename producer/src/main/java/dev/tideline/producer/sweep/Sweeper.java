package dev.tideline.producer.sweep;

import dev.tideline.common.Progress;
import dev.tideline.common.Threads;
import dev.tideline.common.config.Capture;
import dev.tideline.common.config.Schedule;
import dev.tideline.common.config.SourceTable;
import dev.tideline.common.config.Sweep;
import dev.tideline.common.diff.Budget;
import dev.tideline.producer.position.Ledger;
import dev.tideline.producer.position.Position;
import dev.tideline.producer.publish.Outlet;
import dev.tideline.producer.read.TableStopped;
import dev.tideline.producer.select.RowsHidden;
import dev.tideline.producer.track.Channel;
import dev.tideline.producer.track.Tracker;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Decides when one table is swept, and sees each sweep through. It is called in the table's turn. */
public final class Sweeper implements AutoCloseable {
    static final String KIND = "sweep";

    /** A comparison that is likely to take longer runs beside the table's polls, and shows its progress. */
    private static final Duration QUICK = Duration.ofSeconds(1);

    private static final Duration SOONEST_COMPARE = Duration.ofSeconds(1);
    private static final Duration SOONEST_SWEEP = Duration.ofSeconds(3);
    private static final Duration SAVE_EVERY = Duration.ofMinutes(10);
    private static final int GUESSED_ROWS_PER_MILLI = 200;

    private final Channel channel;
    private final Ledger ledger;
    private final Tracker tracker;
    private final Budget budget;
    private final Progress progress;
    private final Duration soonest;
    private final @Nullable Schedule schedule;
    private Instant last = Instant.EPOCH;
    private Duration cost = Duration.ZERO;
    private Duration sourceCost = Duration.ZERO;
    private Duration lastSourceTime = Duration.ZERO;
    private @Nullable Instant scheduled;
    private @Nullable CompletableFuture<Comparison> running;
    private @Nullable String hold;
    private boolean owedAgain;
    private Set<String> skippedAtStart = Set.of();

    public Sweeper(Channel channel, Tracker tracker, Budget budget, Progress progress) {
        this.channel = channel;
        this.ledger = channel.ledger();
        this.tracker = tracker;
        this.budget = budget;
        this.progress = progress;
        SourceTable settings = channel.table().settings();
        this.soonest = isCompared() ? SOONEST_COMPARE : SOONEST_SWEEP;
        this.schedule = isCompared() && settings.poll() != null
                ? settings.poll()
                : settings.sweep() instanceof Sweep.Scheduled own ? own.schedule() : null;
        recall();
    }

    /** Takes the ledger's word for the last sweep, or for the load that stands in for it. */
    public void recall() {
        last = ledger.swept().at();
        cost = Duration.ofMillis(ledger.swept().millis());
        // A small cost is mostly that of starting up, so it is measured anew.
        sourceCost = cost.compareTo(QUICK) < 0 ? Duration.ZERO : cost;
        lastSourceTime = sourceCost;
        paced();
    }

    public Instant last() {
        return last;
    }

    /** Why the last sweep was held, with the next step. */
    public Optional<String> hold() {
        return Optional.ofNullable(hold);
    }

    public Instant due() {
        Instant paced = last.plus(budget.interval(sourceCost, soonest));
        if (ledger.isSweepOwed()) {
            return hold == null ? Instant.EPOCH : paced;
        }
        return scheduled != null ? scheduled : isAutomatic() ? paced : Instant.MAX;
    }

    /** Whether a run that only catches up should sweep: if it must, if one is due, or if it fits the time to spare. */
    public boolean isWanted(Predicate<Duration> fits) {
        return isCompared()
                || ledger.isSweepOwed()
                || !due().isAfter(Instant.now())
                || (isAutomatic() && fits.test(cost));
    }

    /** Asks for a sweep whatever the schedule says. One that is under way may have begun too early. */
    public void owe() {
        ledger.sweepOwed(true);
        owedAgain = running != null;
    }

    public boolean isRunning() {
        return running != null;
    }

    /** Compares here and now if that is quick, and else on the executor, after which {@code done} is run. */
    public void start(boolean full, Executor slow, Runnable done) throws SQLException {
        owedAgain = false;
        skippedAtStart = Set.copyOf(ledger.skipped().keySet());
        channel.outlet().begin(ledger.isLoaded() ? KIND : Outlet.LOAD);
        channel.outlet().drain();
        String clean = full || ledger.isSweepOwed() ? null : ledger.swept().clean();
        long rows = ledger.isLoaded() && cost.compareTo(QUICK) < 0
                ? 0
                : channel.source().estimateRows();
        if (cost.compareTo(QUICK) < 0 && rows >= 0 && rows / GUESSED_ROWS_PER_MILLI < QUICK.toMillis()) {
            try {
                running = CompletableFuture.completedFuture(compare(clean, count -> {}));
            } catch (RowsHidden e) {
                running = CompletableFuture.failedFuture(e);
            }
            return;
        }
        CompletableFuture<Comparison> comparison = new CompletableFuture<>();
        running = comparison;
        slow.execute(() -> {
            try (Progress.Task task = progress.start("Sweeping " + ledger.table(), rows)) {
                Comparison result = compare(clean, task);
                if (!comparison.complete(result)) {
                    result.close();
                }
            } catch (SQLException | RuntimeException | Error e) {
                comparison.completeExceptionally(e);
            }
            done.run();
        });
    }

    /** Publishes what the comparison found, if it has ended. Returns whether it had. */
    public boolean finish(boolean allowDeletes) throws SQLException {
        CompletableFuture<Comparison> comparing = running;
        if (comparing == null || !comparing.isDone()) {
            return false;
        }
        running = null;
        boolean first = !ledger.isLoaded();
        channel.outlet().begin(first ? Outlet.LOAD : KIND);
        try (Comparison comparison = Threads.awaitSql(comparing)) {
            cost = comparison.time();
            // One slow moment must not put the next sweep off for long.
            sourceCost = Collections.min(List.of(comparison.sourceTime(), lastSourceTime));
            lastSourceTime = comparison.sourceTime();
            publish(comparison, allowDeletes);
            hold = null;
            ledger.sweepOwed(owedAgain);
            ledger.complete();
            save(comparison.suspects().isEmpty() ? comparison.fingerprint() : null);
            channel.outlet().end(first);
        } catch (TableStopped | RowsHidden stopped) {
            hold = String.valueOf(stopped.getMessage());
            ledger.sweepOwed(true);
            channel.outlet().fail(hold);
        } finally {
            // A sweep that failed has used its share of the source too.
            last = Instant.now();
            paced();
        }
        return true;
    }

    private void publish(Comparison comparison, boolean allowDeletes) throws SQLException {
        comparison.requireUniqueKeys();
        if (!comparison.suspects().isEmpty()) {
            // If this is cut off, the next start finishes it.
            ledger.sweepOwed(true);
            long rows = comparison.upserts() + comparison.deletes();
            Progress shown = rows < Outlet.BATCH_ROWS ? Progress.NONE : progress;
            try (Progress.Task task = shown.start("Publishing " + ledger.table(), rows)) {
                if (new Repair(channel, tracker, comparison).run(allowDeletes, task) && ledger.isLoaded()) {
                    tracker.missed();
                }
            }
            tracker.save(!ledger.isLoaded());
        }
        ledger.skipped(skippedAtStart, comparison.skipped());
    }

    /** A quick sweep that finds nothing new is seldom recorded, so that an idle table leaves the state topic alone. */
    private void save(@Nullable String clean) {
        Position.Swept before = ledger.swept();
        Instant now = Instant.now();
        if (clean == null
                || !clean.equals(before.clean())
                || Math.max(cost.toMillis(), before.millis()) >= QUICK.toMillis()
                || before.at()
                        .plus(schedule == null ? SAVE_EVERY : Duration.ofMinutes(1))
                        .isBefore(now)) {
            ledger.swept(new Position.Swept(now, cost.toMillis(), clean));
        }
    }

    private Comparison compare(@Nullable String clean, Progress.Task task) throws SQLException {
        return Comparison.of(channel.source(), channel.start(), channel.log(), clean, task);
    }

    private void paced() {
        scheduled = schedule == null ? null : schedule.next(last);
        if (isAutomatic()) {
            budget.claim(ledger.table(), sourceCost, soonest);
        } else {
            budget.release(ledger.table());
        }
    }

    private boolean isCompared() {
        return channel.table().capture() == Capture.COMPARE;
    }

    /** A sweep would only run ahead of a tracker that misses nothing, and have its rows sent twice. */
    private boolean isAutomatic() {
        return schedule == null
                && !tracker.missesNothing()
                && (isCompared() || channel.table().settings().sweep() instanceof Sweep.Auto);
    }

    @Override
    public void close() {
        budget.release(ledger.table());
        if (running != null && !running.cancel(false) && !running.isCompletedExceptionally()) {
            running.join().close();
        }
    }
}
