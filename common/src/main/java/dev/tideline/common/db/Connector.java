package dev.tideline.common.db;

import dev.tideline.common.Problem;
import dev.tideline.common.config.DatabaseConfig;
import dev.tideline.common.config.Secrets;
import java.io.PrintWriter;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Properties;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** Makes prepared connections for the pool, and does not repeat a refused login quickly enough to lock the account. */
final class Connector implements DataSource {
    // The first pauses are short, since a database that is starting or being restored refuses logins too.
    private static final Duration FIRST_PAUSE = Duration.ofSeconds(2);
    private static final Duration LONGEST_PAUSE = Duration.ofMinutes(5);

    private final String section;
    private final String url;
    private final Dialect dialect;
    private final Properties properties = new Properties();
    private @Nullable Connection first;
    private @Nullable SQLException refused;
    private Instant notBefore = Instant.MIN;
    private Duration pause = FIRST_PAUSE;

    Connector(String section, DatabaseConfig config, Dialect dialect) {
        this.section = section;
        this.url = dialect.driverUrl(config.url());
        this.dialect = dialect;
        properties.putAll(dialect.driverDefaults(url));
        properties.putAll(config.properties());
        if (config.user() != null) {
            properties.put("user", config.user());
        }
        if (config.password() != null) {
            properties.put("password", config.password());
        }
    }

    /** Makes the connection that the pool will take first. */
    synchronized void connectOrExplain() {
        String shown = Secrets.mask(url);
        try {
            DriverManager.getDriver(url);
        } catch (SQLException e) {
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
        if (refused != null && notBefore.isAfter(Instant.now())) {
            throw refused;
        }
        try {
            made = DriverManager.getConnection(url, properties);
            dialect.prepare(made, section.equals("source") ? Timeouts.LOCK : Timeouts.TARGET_LOCK);
            if (section.equals("source")) {
                dialect.prepareSource(made);
            }
            pause = FIRST_PAUSE;
            return made;
        } catch (SQLException e) {
            if (dialect.classify(e) == Failure.LOGIN) {
                refused = e;
                notBefore = Instant.now().plus(pause);
                pause = Collections.min(List.of(pause.multipliedBy(4), LONGEST_PAUSE));
            }
            if (made != null) {
                made.close();
            }
            throw e;
        }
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
