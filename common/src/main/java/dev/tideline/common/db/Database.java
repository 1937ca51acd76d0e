package dev.tideline.common.db;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import com.zaxxer.hikari.SQLExceptionOverride;
import dev.tideline.common.config.DatabaseConfig;
import dev.tideline.common.config.TableRules;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A bounded pool of connections to one database, with its dialect. */
public final class Database implements AutoCloseable {
    /** Work on a borrowed connection, whose auto-commit is off. */
    @FunctionalInterface
    public interface Work<T extends @Nullable Object> {
        T run(Connection connection) throws SQLException;
    }

    /** Work with no result. */
    @FunctionalInterface
    public interface Step {
        void run(Connection connection) throws SQLException;
    }

    private static final Logger LOG = LoggerFactory.getLogger(Database.class);

    private final Dialect dialect;
    private final HikariDataSource pool;
    private final Semaphore free;
    private final int size;
    private volatile Instant lastAnswer = Instant.now();

    private Database(Dialect dialect, HikariDataSource pool, int size) {
        this.dialect = dialect;
        this.pool = pool;
        this.size = size;
        this.free = new Semaphore(size, true);
    }

    /**
     * Connects once, so that a wrong address or login is reported at once.
     *
     * @param section {@code source} or {@code target}, for messages
     */
    public static Database open(String section, DatabaseConfig config) {
        Dialect dialect = Dialects.of(config);
        Connector connector = new Connector(section, config, dialect);
        HikariConfig settings = new HikariConfig();
        settings.setPoolName(section);
        settings.setDataSource(connector);
        settings.setAutoCommit(false);
        settings.setMaximumPoolSize(config.connections());
        settings.setMinimumIdle(0);
        settings.setConnectionTimeout(10_000);
        settings.setInitializationFailTimeout(-1);
        // The pool would close a connection after some errors, without a rollback.
        settings.setExceptionOverride(new SQLExceptionOverride() {
            @java.lang.Override
            public SQLExceptionOverride.Override adjudicate(SQLException error) {
                return SQLExceptionOverride.Override.DO_NOT_EVICT;
            }
        });
        connector.connectOrExplain();
        return new Database(dialect, new HikariDataSource(settings), config.connections());
    }

    public Dialect dialect() {
        return dialect;
    }

    public Catalog catalog() {
        return dialect.catalog();
    }

    /** The most connections that are open at once. */
    public int size() {
        return size;
    }

    /** When work on it last ended well. */
    public Instant lastAnswer() {
        return lastAnswer;
    }

    /** Whether any work is under way. */
    public boolean isBusy() {
        return free.availablePermits() < size;
    }

    /** Runs work and rolls back whatever it did not commit. Waits for as long as all connections are in use. */
    public <T extends @Nullable Object> T read(Work<T> work) throws SQLException {
        free.acquireUninterruptibly();
        try (Connection connection = borrow()) {
            try {
                T result = work.run(connection);
                // The pool rolls back only what passed through its own statements, and not bulk loads or metadata.
                connection.rollback();
                lastAnswer = Instant.now();
                return result;
            } catch (SQLException | RuntimeException | Error e) {
                abandon(connection, e);
                throw e;
            }
        } finally {
            free.release();
        }
    }

    /** Runs work in one transaction. */
    public void write(Step step) throws SQLException {
        read(connection -> {
            step.run(connection);
            connection.commit();
            return true;
        });
    }

    /** Binds the tables that a {@code tables-from} query lists into the rules. */
    public <T> TableRules<T> complete(TableRules<T> rules) throws SQLException {
        String query = rules.query();
        return query == null
                ? rules
                : rules.withRows(read(connection -> Sql.query(connection, query, Database::entry)));
    }

    private static Map<String, String> entry(ResultSet row) throws SQLException {
        Map<String, String> entry = new LinkedHashMap<>();
        for (int i = 1; i <= row.getMetaData().getColumnCount(); i++) {
            String value = row.getString(i);
            if (value != null) {
                entry.put(row.getMetaData().getColumnLabel(i), value);
            }
        }
        return entry;
    }

    public Failure classify(SQLException error) {
        return error instanceof NoConnection none ? none.failure : dialect.classify(error);
    }

    private Connection borrow() throws SQLException {
        try {
            return pool.getConnection();
        } catch (SQLException e) {
            SQLException cause = e.getCause() instanceof SQLException inner ? inner : e;
            throw new NoConnection(
                    cause, dialect.classify(cause) == Failure.LOGIN ? Failure.LOGIN : Failure.CONNECTION);
        }
    }

    /**
     * Ends a failed transaction. Oracle's driver commits when a connection is closed, so one that cannot be rolled back
     * is aborted before the pool closes it.
     */
    private void abandon(Connection connection, Throwable cause) {
        boolean lost = cause instanceof SQLException error && classify(error) == Failure.CONNECTION;
        if (lost || !succeeds(connection, Connection::rollback)) {
            succeeds(connection, broken -> broken.abort(Runnable::run));
            // Not every driver implements abort.
            succeeds(connection, Connection::rollback);
            pool.evictConnection(connection);
        }
    }

    private static boolean succeeds(Connection connection, Step step) {
        try {
            step.run(connection);
            return true;
        } catch (SQLException | RuntimeException e) {
            LOG.debug("Could not end a failed transaction: {}", e.getClass().getName());
            return false;
        }
    }

    @Override
    public void close() {
        pool.close();
    }

    private static final class NoConnection extends SQLException {
        private static final long serialVersionUID = 1;

        private final Failure failure;

        NoConnection(SQLException cause, Failure failure) {
            super(cause.getMessage(), cause);
            this.failure = failure;
        }
    }
}
