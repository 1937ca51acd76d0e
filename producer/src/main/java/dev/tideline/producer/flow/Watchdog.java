package dev.tideline.producer.flow;

import dev.tideline.common.Problem;
import dev.tideline.common.Threads;
import dev.tideline.common.config.DatabaseConfig;
import dev.tideline.common.db.Database;
import dev.tideline.common.db.Timeouts;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Tells a source that has stopped answering from one that is slow. While reads are outstanding and none has ended for a
 * few seconds, it pings the source on a connection of its own, since all others may be waiting.
 */
final class Watchdog implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Watchdog.class);
    private static final Duration PING_AFTER = Duration.ofSeconds(4);
    private static final Duration SILENT_AFTER = Duration.ofSeconds(5);

    /** A refusal is an answer too, and repeating a refused login could lock the account. */
    private static final Duration AFTER_REFUSAL = Duration.ofMinutes(1);

    private final Database database;
    private final DatabaseConfig config;
    private final ExecutorService thread = Executors.newSingleThreadExecutor(Threads.named("ping"));
    private @Nullable Future<?> ping;
    private Instant pinged = Instant.EPOCH;
    private volatile Instant notBefore = Instant.EPOCH;
    private volatile Instant answered = Instant.EPOCH;
    private volatile @Nullable Database own;
    private boolean silent;

    Watchdog(Database database, DatabaseConfig config) {
        this.database = database;
        this.config = config;
    }

    /** The source's last answer, if it has stopped answering. To be called often, by one thread; it never waits. */
    Optional<Instant> silentSince() {
        Instant now = Instant.now();
        Instant last = answered.isAfter(database.lastAnswer()) ? answered : database.lastAnswer();
        boolean quiet = last.plus(PING_AFTER).isBefore(now);
        if (ping != null && !ping.isDone()) {
            silent |= pinged.plus(SILENT_AFTER).isBefore(now);
        } else if (quiet && (silent || database.isBusy()) && notBefore.isBefore(now)) {
            pinged = now;
            ping = thread.submit(this::ping);
        } else if (own != null && database.lastAnswer().isAfter(answered)) {
            thread.execute(this::disconnect);
        }
        silent &= quiet;
        return silent ? Optional.of(last) : Optional.empty();
    }

    private void ping() {
        Instant began = Instant.now();
        try {
            Database open = own == null ? Database.open("source", config) : own;
            own = open;
            if (open.read(connection -> connection.isValid((int) Timeouts.LOGIN.toSeconds()))) {
                answered = Instant.now();
            }
        } catch (SQLException | Problem e) {
            LOG.debug("The source did not answer a ping", e);
            disconnect();
            if (began.plus(SILENT_AFTER).isAfter(Instant.now())) {
                answered = Instant.now();
                notBefore = answered.plus(AFTER_REFUSAL);
            }
        }
    }

    private void disconnect() {
        Database open = own;
        own = null;
        if (open != null) {
            open.close();
        }
    }

    @Override
    public void close() {
        thread.execute(this::disconnect);
        thread.shutdown();
    }
}
