package dev.tideline.common.db;

import dev.tideline.common.Problem;
import dev.tideline.common.config.DatabaseConfig;
import dev.tideline.common.config.Secrets;
import dev.tideline.common.config.Url;
import java.io.PrintWriter;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.time.Instant;
import java.util.List;
import java.util.Properties;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** Makes prepared connections for the pool, and does not repeat a refused login quickly enough to lock the account. */
final class Connector implements DataSource {
    private static final String CANNOT_CONNECT = "08001";

    private final String section;
    private final DatabaseConfig config;
    private final Dialect dialect;
    private final LoginBackoff backoff = new LoginBackoff();
    private @Nullable Connection first;

    Connector(String section, DatabaseConfig config, Dialect dialect) {
        this.section = section;
        this.config = config;
        this.dialect = dialect;
    }

    /** Makes the connection that the pool will take first. */
    synchronized void connectOrExplain() {
        Url shown = new Url(config.url());
        try {
            DriverManager.getDriver(dialect.driverUrl(config.url()));
        } catch (SQLException | RuntimeException e) {
            throw Problem.usage(
                    "No driver accepts %s.url %s. Check the URL, or put the driver's jar in the drivers folder."
                            .formatted(section, shown));
        }
        try {
            first = getConnection();
        } catch (SQLException e) {
            if (dialect.classify(e) == Failure.LOGIN) {
                throw Problem.usage(
                        "The %s database refused the login: %s. Check %1$s.user, %1$s.password and the database named in %1$s.url."
                                .formatted(section, Sql.message(e)));
            }
            throw Problem.failed(
                    "Cannot connect to the %s database at %s: %s. Check %1$s.url, and that the server is running."
                            .formatted(section, shown, Sql.message(e)),
                    e);
        }
    }

    @Override
    public synchronized Connection getConnection() throws SQLException {
        Connection made = first;
        first = null;
        if (made != null) {
            return made;
        }
        try {
            made = logIn();
            dialect.prepare(made, section.equals("source") ? Timeouts.LOCK : Timeouts.TARGET_LOCK);
            if (section.equals("source")) {
                dialect.prepareSource(made);
            }
            backoff.accepted();
            return made;
        } catch (SQLException e) {
            if (dialect.classify(e) == Failure.LOGIN) {
                backoff.refused(e, Instant.now());
            }
            if (made != null) {
                made.close();
            }
            throw e;
        }
    }

    /** Reads the login anew, since a password in a file may have been rotated. */
    private Connection logIn() throws SQLException {
        DatabaseConfig login;
        try {
            login = config.current();
        } catch (Problem unreadable) {
            throw new SQLException(unreadable.getMessage(), CANNOT_CONNECT);
        }
        String url = dialect.driverUrl(login.url());
        Properties properties = new Properties();
        properties.putAll(dialect.driverDefaults(url));
        properties.putAll(login.properties());
        if (login.user() != null) {
            properties.put("user", login.user());
        }
        if (login.password() != null) {
            properties.put("password", login.password());
        }
        backoff.attempt(List.of(url, properties.clone()), Instant.now());
        try {
            return DriverManager.getConnection(url, properties);
        } catch (SQLException e) {
            throw masked(e, new Url(url));
        } catch (RuntimeException e) {
            // Some drivers fail in this way on a URL that they cannot parse.
            throw masked(new SQLException(e.toString(), CANNOT_CONNECT, e), new Url(url));
        }
    }

    /** An error that quotes a piece of the URL is replaced, and its causes dropped, so that no log can print it. */
    private static SQLException masked(SQLException error, Url url) {
        for (Throwable cause = error; cause != null; cause = cause.getCause()) {
            String said = String.valueOf(cause.getMessage());
            if (!url.maskPieces(said).equals(said)) {
                return new SQLException(
                        url.maskPieces(Secrets.mask(String.valueOf(error.getMessage()))),
                        error.getSQLState(),
                        error.getErrorCode());
            }
        }
        return error;
    }

    @Override
    public Connection getConnection(String user, String password) throws SQLException {
        throw new SQLFeatureNotSupportedException();
    }

    @Override
    public @Nullable PrintWriter getLogWriter() {
        return null;
    }

    @Override
    public void setLogWriter(PrintWriter out) {}

    @Override
    public void setLoginTimeout(int seconds) {}

    @Override
    public int getLoginTimeout() {
        // How long the pool waits, when it closes, for a connection that is being made.
        return 2;
    }

    @Override
    public java.util.logging.Logger getParentLogger() throws SQLFeatureNotSupportedException {
        throw new SQLFeatureNotSupportedException();
    }

    @Override
    public <T> T unwrap(Class<T> type) {
        return type.cast(this);
    }

    @Override
    public boolean isWrapperFor(Class<?> type) {
        return type.isInstance(this);
    }
}
