package dev.tideline.common.db;

import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;

/** How long Tideline waits for a database. */
public final class Timeouts {
    public static final Duration LOGIN = Duration.ofSeconds(20);

    /** Short, so that a locked table frees its connection for the others. */
    public static final Duration LOCK = Duration.ofSeconds(5);

    /**
     * Shorter, since the tables of a target take turns at a few connections. It outlasts the second after which
     * PostgreSQL makes a vacuum give way.
     */
    public static final Duration TARGET_LOCK = Duration.ofMillis(1200);

    /** A server that sends nothing for this long in reply to a statement is taken for hung. */
    public static final Duration SILENCE = Duration.ofMinutes(2);

    /** How long the server lets a frozen consumer keep its locks, where it can be told to. */
    public static final Duration IDLE_WRITER = Duration.ofMinutes(1);

    private static final Duration LONG_SILENCE = Duration.ofHours(6);

    private Timeouts() {}

    /**
     * For a statement that may work long before its first reply: a count, a filtered scan, DDL or a user's script. Lasts
     * until the connection goes back to its pool.
     */
    public static void allowLongStatements(Connection connection) throws SQLException {
        int current;
        try {
            current = connection.getNetworkTimeout();
        } catch (java.sql.SQLFeatureNotSupportedException e) {
            return;
        }
        if (current != 0 && current < LONG_SILENCE.toMillis()) {
            connection.setNetworkTimeout(Runnable::run, (int) LONG_SILENCE.toMillis());
        }
    }
}
