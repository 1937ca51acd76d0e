package dev.tideline.common.db.mysql;

import static java.util.Objects.requireNonNull;

import dev.tideline.common.db.Catalog;
import dev.tideline.common.db.Dialect;
import dev.tideline.common.db.Failure;
import dev.tideline.common.db.Failures;
import dev.tideline.common.db.Mapping;
import dev.tideline.common.db.Sql;
import dev.tideline.common.db.Timeouts;
import dev.tideline.common.model.ColumnType;
import dev.tideline.common.model.ColumnType.Trait;
import dev.tideline.common.model.Kind;
import dev.tideline.common.model.Names;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** MySQL 8 and MariaDB 10.5, and later. */
public final class MySqlDialect implements Dialect {
    private final Catalog catalog = new MySqlCatalog();
    private volatile boolean mariaDb = true;

    @Override
    public String name() {
        return "mysql";
    }

    @Override
    public Catalog catalog() {
        return catalog;
    }

    @Override
    public String driverUrl(String url) {
        return url.replaceFirst("^jdbc:mysql:", "jdbc:mariadb:");
    }

    @Override
    public Map<String, String> driverDefaults(String url) {
        return Map.of(
                "connectionAttributes", "program_name:" + APPLICATION,
                "allowLocalInfile", "false",
                "tinyInt1isBit", "false",
                "rewriteBatchedStatements", "true",
                // The bulk protocol refuses some statements that users write, such as INSERT with SELECT.
                "useBulkStmtsForInserts", "false",
                "connectTimeout", String.valueOf(Timeouts.LOGIN.toMillis()),
                "socketTimeout", String.valueOf(Timeouts.SILENCE.toMillis()));
    }

    /** The server ends a scan whose reader pauses for longer than {@code net_write_timeout}. */
    @Override
    public void prepare(Connection connection, Duration lockTimeout) throws SQLException {
        mariaDb = connection.getMetaData().getDatabaseProductName().equals("MariaDB");
        connection.setTransactionIsolation(Connection.TRANSACTION_READ_COMMITTED);
        long lock = lockTimeout.toSeconds();
        Sql.execute(
                connection,
                "SET time_zone = '+00:00', sql_mode = 'STRICT_ALL_TABLES,NO_AUTO_VALUE_ON_ZERO,NO_ENGINE_SUBSTITUTION',"
                        + " net_write_timeout = 3600, innodb_lock_wait_timeout = " + lock + ", lock_wait_timeout = "
                        + lock);
    }

    /** Whether the server is MariaDB, once a connection has been prepared. */
    public boolean isMariaDb() {
        return mariaDb;
    }

    @Override
    public Failure classify(SQLException error) {
        return switch (error.getErrorCode()) {
            case 1040, 1053, 1927, 4031 -> Failure.CONNECTION;
            case 1020, 1205, 1213, 1317, 1412, 1615 -> Failure.CONTENTION;
            case 1045, 1049, 1130, 1698 -> Failure.LOGIN;
            case 1062, 1586 -> Failure.UNIQUE;
            case 1216, 1217, 1451, 1452 -> Failure.FOREIGN_KEY;
            case 1265, 1366, 1526, 1644, 3819, 4025 -> Failure.ROW;
            case 1044, 1142, 1143, 1227, 1370 -> Failure.RIGHTS;
            default -> Failures.byState(error);
        };
    }

    @Override
    public String quote(String identifier) {
        return '`' + identifier.replace("`", "``") + '`';
    }

    @Override
    public String fold(String name) {
        return name.length() <= 64 ? name.stripTrailing() : Names.shorten(name, 64);
    }

    @Override
    public @Nullable Mapping mappingOf(String declared) {
        return MySqlTypes.of(declared);
    }

    @Override
    public Mapping mappingFor(ColumnType source, String engine, boolean indexed) {
        return requireNonNull(mappingOf(
                MySqlTypes.createdFor(source, engine, indexed, mariaDb ? "utf8mb4_nopad_bin" : "utf8mb4_0900_bin")));
    }

    @Override
    public String limit(String select, int rows) {
        return select + " LIMIT " + rows;
    }

    /**
     * ENUM and SET sort by position and compare as text. A sort looks only at the start of a long value, and some Asian
     * character sets have two codes for one character.
     */
    @Override
    public boolean sortsAsItCompares(ColumnType type) {
        boolean isLong =
                type.has(Trait.LOB) || ((type.kind() == Kind.TEXT || type.kind() == Kind.BINARY) && type.size() > 255);
        return !isLong && !type.declared().matches("(?is)(enum|set)\\b.*|.* (sjis|cp932|ujis|eucjpms|big5)_.*");
    }

    /** These character sets take more bytes than a record does. */
    @Override
    public String bytesIn(ColumnType type) {
        return type.declared().matches("(?i).* (ucs2|utf16|utf32).*") ? "CHAR_LENGTH(%s)" : "OCTET_LENGTH(%s)";
    }
}
