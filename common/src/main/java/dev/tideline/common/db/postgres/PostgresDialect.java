package dev.tideline.common.db.postgres;

import dev.tideline.common.db.Catalog;
import dev.tideline.common.db.Dialect;
import dev.tideline.common.db.Failure;
import dev.tideline.common.db.Failures;
import dev.tideline.common.db.Mapping;
import dev.tideline.common.db.Sql;
import dev.tideline.common.db.Timeouts;
import dev.tideline.common.model.ColumnType;
import dev.tideline.common.model.ColumnType.Trait;
import dev.tideline.common.model.Names;
import dev.tideline.common.model.TableName;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** PostgreSQL 15 and later. */
public final class PostgresDialect implements Dialect {
    private final PostgresCatalog catalog = new PostgresCatalog(this);
    private volatile boolean moneyHasCents = true;

    @Override
    public String name() {
        return "postgres";
    }

    @Override
    public Catalog catalog() {
        return catalog;
    }

    @Override
    public Map<String, String> driverDefaults(String url) {
        return Map.of(
                "ApplicationName",
                APPLICATION,
                "binaryTransfer",
                "false",
                "tcpKeepAlive",
                "true",
                "loginTimeout",
                String.valueOf(Timeouts.LOGIN.toSeconds()),
                "socketTimeout",
                String.valueOf(Timeouts.SILENCE.toSeconds()));
    }

    @Override
    public void prepare(Connection connection, Duration lockTimeout) throws SQLException {
        moneyHasCents = Sql.query(
                        connection, "SELECT scale(CAST(CAST(0 AS money) AS numeric)) = 2", row -> row.getBoolean(1))
                .get(0);
        Sql.execute(
                connection,
                "SET TIME ZONE 'UTC'; SET IntervalStyle = iso_8601; SET extra_float_digits = 3; SET jit = off;"
                        + " SET standard_conforming_strings = on; SET default_transaction_isolation = 'read committed';"
                        + (moneyHasCents ? " SET lc_monetary = 'C';" : "")
                        + " SET lock_timeout = " + lockTimeout.toMillis());
    }

    @Override
    public Failure classify(SQLException error) {
        String state = Objects.toString(error.getSQLState(), "");
        return switch (state) {
            case "57P01", "57P02", "57P03", "57P05", "53300", "25P03" -> Failure.CONNECTION;
            case "55P03", "57014", "55006", "72000" -> Failure.CONTENTION;
            // A statement that was prepared before its table changed; the driver prepares it anew.
            case "0A000" ->
                String.valueOf(error.getMessage()).contains("cached plan") ? Failure.CONTENTION : Failure.OPERATOR;
            case "3D000" -> Failure.LOGIN;
            // The driver's word for a server that wants a password, when none was given.
            case "08004" ->
                String.valueOf(error.getMessage()).contains("password") ? Failure.LOGIN : Failure.CONNECTION;
            case "23P01" -> Failure.UNIQUE;
            case "54000", "P0001" -> Failure.ROW;
            default -> Failures.byState(error);
        };
    }

    @Override
    public String fold(String name) {
        return Names.shorten(name.toLowerCase(Locale.ROOT), 63);
    }

    @Override
    public @Nullable Mapping mappingOf(String declared) {
        return mappingOf(declared, false);
    }

    /** The server's currency decides what a stored amount means, and only one with two decimal places is known. */
    @Nullable
    Mapping mappingOf(String declared, boolean caseless) {
        return declared.equals("money") && !moneyHasCents ? null : PostgresTypes.of(declared, caseless);
    }

    @Override
    public Mapping mappingFor(ColumnType source, String engine, boolean indexed) {
        boolean own = engine.equals(name()) && !(indexed && source.has(Trait.LOB));
        return PostgresTypes.of(PostgresTypes.createdFor(source, own), false);
    }

    @Override
    public String limit(String select, int rows) {
        return select + " LIMIT " + rows;
    }

    @Override
    public String bytesIn(ColumnType type) {
        return type.declared().matches("text|character varying|bytea") ? "octet_length(%s)" : "pg_column_size(%s)";
    }

    /** A type is qualified when it is off the search path. So are its operators, and it is then compared as text. */
    @Override
    public boolean sortsAsItCompares(ColumnType type) {
        return !type.declared().contains(".");
    }

    @Override
    public String only(TableName table) {
        return (catalog.hasSeparateChildren(table) ? "ONLY " : "") + quote(table);
    }

    @Override
    public boolean comparesRows() {
        return true;
    }
}
