package dev.tideline.producer.cdc.sqlserver;

import dev.tideline.common.config.DatabaseConfig;
import dev.tideline.common.db.Dialect;
import dev.tideline.common.db.Field;
import dev.tideline.common.db.TypeName;
import dev.tideline.common.model.Kind;
import dev.tideline.producer.cdc.log.Connect;
import dev.tideline.producer.cdc.log.Point;
import java.math.BigInteger;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Debezium's SQL Server connector, set up from the source's own URL and login. It reads the tables' structure at each
 * start and keeps no history of it: a capture instance never gains a column, and a new one starts with a sweep.
 */
record SqlServerConnect(DatabaseConfig source, Dialect dialect) implements Connect {
    /** Their values in a change table are not what Tideline's own query gives, or are NULL in a changed row. */
    private static final Set<String> READ_BY_KEY = Set.of("text", "ntext", "image", "xml");

    @Override
    public Map<String, String> settings(Connection connection) throws SQLException {
        DatabaseConfig login = source.current();
        Map<String, String> given = new LinkedHashMap<>(dialect.driverDefaults(login.url()));
        given.putAll(login.properties());
        Optional.ofNullable(login.user()).ifPresent(user -> given.put("user", user));
        Optional.ofNullable(login.password()).ifPresent(password -> given.put("password", password));
        Map<String, String> settings = SqlServerUrl.settings(login.url(), given);
        settings.putAll(Map.of(
                "connector.class", "io.debezium.connector.sqlserver.SqlServerConnector",
                "database.names", connection.getCatalog(),
                "snapshot.mode", "recovery",
                "snapshot.isolation.mode", "read_committed",
                "schema.history.internal", "io.debezium.relational.history.MemorySchemaHistory",
                "schema.history.internal.store.only.captured.tables.ddl", "true",
                "include.schema.changes", "false",
                "poll.interval.ms", "100",
                "converters", "text",
                "text.type", DriverValues.class.getName()));
        return settings;
    }

    /** Just before the transaction, so that a heartbeat from before the first read claims nothing of it. */
    @Override
    public Map<String, Object> offset(BigInteger at) {
        return Map.of("commit_lsn", Lsn.show(at.subtract(BigInteger.ONE).max(BigInteger.ZERO)));
    }

    @Override
    public @Nullable BigInteger position(Map<String, ?> offset) {
        return offset.get("commit_lsn") instanceof String text && !text.equals("NULL") ? Lsn.parse(text) : null;
    }

    @Override
    public Point idleAt(BigInteger at) {
        return Point.after(at);
    }

    @Override
    public @Nullable UnaryOperator<String> spelling(Field field) {
        if (!field.mapping().select().equals("%s")
                || READ_BY_KEY.contains(TypeName.parse(field.type().declared()).base())) {
            return null;
        }
        return field.type().kind() == Kind.UUID ? text -> text.toLowerCase(Locale.ROOT) : text -> text;
    }
}
