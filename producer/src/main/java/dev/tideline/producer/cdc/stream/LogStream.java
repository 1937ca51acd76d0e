package dev.tideline.producer.cdc.stream;

import dev.tideline.common.Problem;
import dev.tideline.common.Threads;
import dev.tideline.common.config.Secrets;
import dev.tideline.common.db.Database;
import dev.tideline.common.db.Failure;
import dev.tideline.common.db.LoginBackoff;
import dev.tideline.common.model.TableName;
import dev.tideline.producer.cdc.log.ChangeLog;
import dev.tideline.producer.cdc.log.Connect;
import dev.tideline.producer.cdc.log.Point;
import java.math.BigInteger;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps one engine running for all of a source's inboxes. For a new inbox, and after a failure, it starts another from
 * the earliest point that any of them has reached.
 */
public final class LogStream implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(LogStream.class);
    private static final String CONNECTION_FAILURE = "08006";
    private static final Duration TICK = Duration.ofMillis(50);
    /** Tables that subscribe together share one start. */
    private static final Duration GATHER = Duration.ofMillis(200);

    private static final Duration HEALTHY_AFTER = Duration.ofSeconds(10);
    private static final Duration CONFIRM_EVERY = Duration.ofSeconds(5);
    private static final Duration NUDGE_EVERY = Duration.ofMinutes(1);

    /** Says from which position the log is still needed; empty for all of it. */
    @FunctionalInterface
    public interface Needed {
        /**
         * @param reading a connector of this process is running, and will confirm the answer
         * @param cutOff hears of each table for which the log is no longer kept
         */
        Optional<BigInteger> from(boolean reading, Consumer<TableName> cutOff);

        /** Whether the database said, when that was last asked, that nobody is reading the log. */
        default boolean isUnread() {
            return false;
        }
    }

    private final ChangeLog log;
    private final Database database;
    private final Map<String, String> userSettings;
    private final Needed needed;
    private final Set<Inbox> inboxes = ConcurrentHashMap.newKeySet();
    private final AtomicInteger failures = new AtomicInteger();
    private final Thread keeper = Threads.named("log").newThread(this::keep);
    private volatile @Nullable Throwable failure;
    private volatile Instant startAfter = Instant.EPOCH;
    private volatile boolean closed;
    private @Nullable Engine engine;
    private Set<Inbox> served = Set.of();
    private Instant healthyAt = Instant.MAX;
    private final LoginBackoff logins = new LoginBackoff();
    private Instant confirmAt = Instant.EPOCH;
    private Instant nudgeAt = Instant.now().plus(NUDGE_EVERY);

    public LogStream(ChangeLog log, Database database, Map<String, String> userSettings, Needed needed) {
        this.log = log;
        this.database = database;
        this.userSettings = userSettings;
        this.needed = needed;
        keeper.start();
    }

    /** Refuses the user's settings if they could lose or alter changes. */
    public void requireSafeSettings() {
        EngineSettings.requireSafe(userSettings);
    }

    /** The inbox gets the table's changes after this point. */
    public Inbox subscribe(TableName table, RowDecoder decoder, Point from) {
        Inbox inbox = new Inbox(table, decoder, from);
        startAfter = Instant.now().plus(GATHER);
        failures.set(0);
        inboxes.add(inbox);
        return inbox;
    }

    /** How often each idle table's capture is looked at: about ten tables a second. */
    public Duration inspectEvery() {
        return Duration.ofMillis(Math.max(2_000, inboxes.size() * 100L));
    }

    /** Throws what keeps the engine from running, unless one new start may still cure it. */
    public void check() throws SQLException {
        Throwable error = failure;
        if (error == null || failures.get() < 2) {
            return;
        }
        Throwable cause = causeOf(error);
        if (cause instanceof SQLException sql && database.classify(sql).isPassing()) {
            throw sql;
        }
        if (cause instanceof Problem problem) {
            throw problem;
        }
        throw Problem.failed(
                "The change log cannot be read: %s. Run `tideline check`, or set TIDELINE_LIBRARY_LOG=info for the connector's own account."
                        .formatted(Secrets.maskQuoted(String.valueOf(cause.getMessage())
                                        .lines()
                                        .findFirst()
                                        .orElse(""))
                                .replaceFirst("\\.$", "")),
                error);
    }

    /** The database's own error, or else the first cause. */
    private static Throwable causeOf(Throwable error) {
        Throwable cause = error.getCause();
        return error instanceof SQLException || cause == null ? error : causeOf(cause);
    }

    private void keep() {
        while (!closed) {
            try {
                attend(Instant.now());
            } catch (SQLException | RuntimeException | LinkageError e) {
                failed(e);
            }
            Threads.pause(TICK);
        }
        stop();
    }

    private void attend(Instant now) throws SQLException {
        inboxes.removeIf(inbox -> !inbox.isOpen());
        boolean due = confirmAt.isBefore(now);
        if (due) {
            confirmAt = now.plus(CONFIRM_EVERY);
            confirm(engine);
        }
        Engine running = engine;
        Throwable error = running == null ? null : running.failure().orElse(null);
        if (error != null) {
            failed(error);
        } else if (inboxes.isEmpty()) {
            stop();
        } else if (!served.containsAll(inboxes)) {
            if (startAfter.isBefore(now)) {
                stop();
                start();
            }
        } else if (running != null && due) {
            if (healthyAt.isBefore(now)) {
                failures.set(0);
                logins.accepted();
            }
            if (nudgeAt.isBefore(now)) {
                nudgeAt = now.plus(NUDGE_EVERY);
                database.write(log::nudge);
            }
        }
    }

    /** Behind a firewall that has dropped its connection, a connector goes on as if the log were idle. */
    private void confirm(@Nullable Engine running) {
        boolean streaming = running != null && running.isStreaming();
        Optional<BigInteger> from = needed.from(running != null, this::cutOff);
        if (streaming && needed.isUnread()) {
            failed(new SQLException("the server has ended the connector's session", CONNECTION_FAILURE));
        } else if (running != null) {
            from.ifPresent(running::confirm);
        }
    }

    private void cutOff(TableName table) {
        inboxes.stream().filter(inbox -> inbox.table().equals(table)).forEach(Inbox::close);
    }

    private void start() throws SQLException {
        Connect connect = log.connect();
        Map<String, String> connector = database.read(connect::settings);
        logins.attempt(List.of(connector), Instant.now());
        Map<Inbox, Point> points = new HashMap<>();
        inboxes.forEach(inbox -> points.put(inbox, inbox.reached()));
        points.keySet().removeIf(inbox -> !inbox.isOpen());
        if (points.isEmpty() || closed) {
            return;
        }
        BigInteger from = Collections.min(points.values()).at();
        List<TableName> tables = points.keySet().stream().map(Inbox::table).toList();
        LOG.debug("Reading the log from {} for {}", log.show(from), tables);
        engine = new Engine(
                connect,
                EngineSettings.of(connector, userSettings, tables, connect.offset(from)),
                List.copyOf(points.keySet()));
        served = points.keySet();
        healthyAt = Instant.now().plus(HEALTHY_AFTER);
    }

    private void failed(Throwable error) {
        LOG.debug("The change log's engine failed", error);
        failure = error;
        if (causeOf(error) instanceof SQLException sql && database.classify(sql) == Failure.LOGIN) {
            logins.refused(sql, Instant.now());
        }
        stop();
        startAfter = Instant.now().plusMillis(250L << Math.min(failures.getAndIncrement(), 7));
    }

    private void stop() {
        if (engine != null) {
            engine.close();
        }
        engine = null;
        served = Set.of();
    }

    @Override
    public void close() {
        closed = true;
        try {
            keeper.join(3_000);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
