package dev.tideline.consumer.stream;

import dev.tideline.common.db.Failure;
import dev.tideline.common.kafka.Topics;
import dev.tideline.common.state.TableStatus.State;
import dev.tideline.consumer.destination.Published;
import dev.tideline.consumer.destination.Target;
import dev.tideline.consumer.position.Fenced;
import dev.tideline.consumer.write.ChunkWriter;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.LongStream;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One assigned partition: decides what to do for it next, and backs off when that fails. One thread works it at a time. */
final class Lane {
    private static final Logger LOG = LoggerFactory.getLogger(Lane.class);
    private static final long AUDIT_MILLIS = 15_000;
    private static final long LOOK_MILLIS = 200;
    private static final long SHAPE_MILLIS = 2_000;

    private final Target target;
    private final Published table;
    private final TopicPartition partition;
    private final Feed feed;
    private final Tally tally;
    private final Relatives relatives;
    private final AtomicBoolean busy = new AtomicBoolean();
    private final AtomicBoolean stale = new AtomicBoolean();
    private final AtomicInteger triesAsked = new AtomicInteger();
    private final AtomicInteger nudges = new AtomicInteger();

    private final RetrySchedule clashRetries = new RetrySchedule(Duration.ofMillis(300), Duration.ofSeconds(15), 4);
    private final RetrySchedule refusalRetries = new RetrySchedule(Duration.ofSeconds(15), Duration.ofMinutes(15), 20);
    private volatile boolean contended;
    private volatile @Nullable Follower follower;
    private volatile @Nullable Trouble trouble;
    private volatile Relatives.@Nullable Wait wait;
    private volatile long offset = -1;
    private volatile long notBefore;
    private volatile long nextChore;
    private volatile long troubleSince;
    private volatile boolean retired;
    private volatile int triesFailed;
    private volatile int nudgesDone;
    private long nextAudit;
    private List<String> triedShape = List.of();
    private int failures;

    Lane(Target target, Published table, TopicPartition partition, Feed feed, Tally tally, Relatives relatives) {
        this.target = target;
        this.table = table;
        this.partition = partition;
        this.feed = feed;
        this.tally = tally;
        this.relatives = relatives;
    }

    Published table() {
        return table;
    }

    Feed feed() {
        return feed;
    }

    @Nullable
    Trouble trouble() {
        return trouble;
    }

    Duration troubledFor() {
        return Duration.ofMillis(now() - troubleSince);
    }

    boolean isBusy() {
        return busy.get();
    }

    /** Whether its last attempt waited in vain for a lock. */
    boolean isContended() {
        return contended;
    }

    /** Whether it has applied everything before this offset, and has done what it was last nudged to do. */
    boolean hasReached(long goal) {
        return nudges.get() == nudgesDone
                && trouble == null
                && offset >= (table.route().overwrites() ? 0 : goal);
    }

    /** Cuts a back-off short, in case the cause has just been mended. */
    void tryAgain() {
        triesAsked.incrementAndGet();
        notBefore = 0;
    }

    /** Whether no attempt that began after {@link #tryAgain} has failed yet. */
    boolean isRetrying() {
        return triesFailed != triesAsked.get();
    }

    /** Makes it read its position and its table again. */
    void distrust() {
        stale.set(true);
        notBefore = 0;
    }

    /** Makes it look at runs, and try its waiting rows, without delay. */
    void nudge() {
        nudges.incrementAndGet();
    }

    void retire() {
        retired = true;
        feed.abandon();
        relatives.stopWaiting(table.name());
    }

    /** If there is work and no thread has it, the caller must now call {@link #work}. */
    boolean acquire() {
        long now = now();
        boolean due =
                follower == null || stale.get() || nudges.get() != nudgesDone || now >= nextChore || feed.hasNews();
        return due && !retired && now >= notBefore && busy.compareAndSet(false, true);
    }

    void work(boolean stopping) {
        int tries = triesAsked.get();
        try {
            if (!stopping && !retired) {
                step();
            }
        } catch (Fenced e) {
            LOG.debug("Starting again on {}: {}", partition, e.getMessage());
            reset(ThreadLocalRandom.current().nextLong(20, 200));
        } catch (SQLException | RuntimeException e) {
            fail(e, tries);
        } finally {
            if (retired) {
                feed.shut();
            }
            busy.set(false);
        }
    }

    private void step() throws SQLException {
        Follower current = stale.getAndSet(false) ? null : follower;
        if (current == null) {
            reset(0);
            current = new Follower(target, table, partition, feed, tally);
            follower = current;
            nextAudit = now() + AUDIT_MILLIS;
        }
        Relatives.Wait waiting = wait;
        if (waiting != null) {
            if (!waiting.isOver()) {
                notBefore = now() + LOOK_MILLIS;
                return;
            }
            wait = null;
            current.resume();
        }
        try {
            advance(current);
        } catch (ChunkWriter.ForeignKeyClash e) {
            wait = current.giveWay(relatives);
            nextChore = 0;
        }
    }

    private void advance(Follower current) throws SQLException {
        int asked = nudges.get();
        boolean nudge = asked != nudgesDone;
        boolean applied = current.step();
        retryRejects(current, nudge);
        if (applied || ((trouble != null || contended) && isCaughtUp(current))) {
            trouble = null;
            failures = 0;
            if (contended) {
                contended = false;
                feed.ration(false);
                current.resume();
            }
        }
        offset = current.offset();
        nudgesDone = asked;
        if (!applied && now() >= nextAudit) {
            current.audit();
            nextAudit = now() + AUDIT_MILLIS;
        }
        nextChore = LongStream.of(
                        nextAudit,
                        clashRetries.due(),
                        refusalRetries.due(),
                        current.awaitsRun() ? now() + LOOK_MILLIS : nextAudit,
                        current.hasRejects(false) ? now() + SHAPE_MILLIS : nextAudit)
                .min()
                .orElseThrow();
    }

    /** A clash ends when another row arrives, and any other refusal when someone changes the table. */
    private void retryRejects(Follower current, boolean nudge) throws SQLException {
        clashRetries.pending(current.hasRejects(true), now());
        if (now() >= clashRetries.due() || (nudge && current.hasRejects(true))) {
            retry(current, clashRetries, true, Long.MAX_VALUE);
        }
        refusalRetries.pending(current.hasRejects(false), now());
        if (current.hasRejects(false)) {
            List<String> shape = current.shape();
            boolean due = now() >= refusalRetries.due();
            if (due || !shape.equals(triedShape)) {
                triedShape = shape;
                // Those since the table was last read have met it as it is.
                retry(current, refusalRetries, false, due ? Long.MAX_VALUE : current.firstOffset());
            }
        }
    }

    /** A retry that fails counts as made, so that the stream has its turn before the next. */
    private static void retry(Follower current, RetrySchedule schedule, boolean waiting, long before)
            throws SQLException {
        long started = now();
        boolean landed = false;
        try {
            landed = current.retry(waiting, before);
        } finally {
            schedule.tried(landed, started, now());
        }
    }

    private boolean isCaughtUp(Follower current) {
        return table.route().overwrites()
                || target.pipeline()
                        .topics()
                        .offsets(List.of(partition), Topics.Edge.STABLE)
                        .containsValue(current.offset());
    }

    private void fail(Exception error, int tries) {
        LOG.debug("{} failed", partition, error);
        Trouble found = Trouble.of(error, target.database());
        failures++;
        contended = error instanceof SQLException sql && target.database().classify(sql) == Failure.CONTENTION;
        feed.ration(contended);
        if (contended) {
            endStalledWriters();
        }
        // A first error of the database may come from an out-of-date view of its table, or be a single deadlock.
        if (failures > 1 || !(error instanceof SQLException)) {
            troubleSince = trouble == null ? now() : troubleSince;
            tellScripts(found);
            trouble = found;
            triesFailed = tries;
        }
        long longest = found.state() == State.PAUSED ? 20_000 : 5_000;
        long shortest = found.state() == State.PAUSED && trouble != null ? 1_000 : 50;
        reset(Math.min(longest, shortest << Math.min(failures - 1, 10)));
    }

    private void endStalledWriters() {
        try {
            target.database().write(target.engine()::endStalledWriters);
        } catch (SQLException e) {
            LOG.debug("Could not look for stalled writers", e);
        }
    }

    private void tellScripts(Trouble found) {
        Follower current = follower;
        try {
            if (current != null && found.state() == State.PAUSED) {
                current.paused();
            }
        } catch (SQLException | RuntimeException e) {
            LOG.debug("Could not run the after script of {}", table.name(), e);
        }
    }

    private void reset(long delayMillis) {
        feed.shut();
        follower = null;
        wait = null;
        offset = -1;
        relatives.stopWaiting(table.name());
        notBefore = now() + delayMillis;
    }

    private static long now() {
        return System.nanoTime() / 1_000_000 - Long.MIN_VALUE / 1_000_000;
    }
}
