package dev.tideline.producer.cdc.postgres;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.tideline.common.config.DatabaseConfig;
import dev.tideline.common.db.Dialect;
import dev.tideline.common.db.Field;
import dev.tideline.common.db.postgres.PostgresText;
import dev.tideline.common.model.Kind;
import dev.tideline.producer.cdc.log.Connect;
import dev.tideline.producer.cdc.log.Point;
import java.math.BigInteger;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.postgresql.Driver;

/** Debezium's PostgreSQL connector, set up from the source's own URL and login. */
record PostgresConnect(DatabaseConfig source, Dialect dialect, Function<String, Slot> slots) implements Connect {
    @Override
    public Map<String, String> settings(Connection connection) throws SQLException {
        DatabaseConfig login = source.current();
        Properties given = new Properties();
        given.putAll(dialect.driverDefaults(login.url()));
        given.putAll(login.properties());
        Optional.ofNullable(login.user()).ifPresent(user -> given.put("user", user));
        Optional.ofNullable(login.password()).ifPresent(password -> given.put("password", password));
        Properties driver = requireNonNull(Driver.parseURL(login.url(), given));
        Map<String, String> settings = new HashMap<>();
        driver.stringPropertyNames().stream()
                .filter(key -> !key.startsWith("PG"))
                .forEach(key -> settings.put("database." + key, driver.getProperty(key)));
        settings.put("database.user", connection.getMetaData().getUserName());
        settings.put("database.dbname", connection.getCatalog());
        settings.putAll(address(driver.getProperty("PGHOST"), driver.getProperty("PGPORT")));
        String slot = slots.apply(connection.getCatalog()).name();
        settings.putAll(Map.of(
                "connector.class", TextConnector.class.getName(),
                "plugin.name", "pgoutput",
                "slot.name", slot,
                "slot.max.retries", "0",
                "publication.name", slot,
                "publication.autocreate.mode", "disabled",
                "snapshot.mode", "no_data",
                "skipped.operations", "none",
                "converters", "text",
                "text.type", TextConverter.class.getName()));
        settings.put("poll.interval.ms", "25");
        return settings;
    }

    /** The connector joins its host and port with a colon, so all ports but the last of a list go with the hosts. */
    private static Map<String, String> address(String hostList, String portList) {
        String[] hosts = hostList.split(",", -1);
        String[] ports = portList.split(",", -1);
        int last = hosts.length - 1;
        String earlier = IntStream.range(0, last)
                .mapToObj(i -> hosts[i] + ":" + ports[i] + ",")
                .collect(joining());
        return Map.of("database.hostname", earlier + hosts[last], "database.port", ports[last]);
    }

    /** With no last processed change in it, the connector starts right there and does not search the log. */
    @Override
    public Map<String, Object> offset(BigInteger at) {
        return Map.of("lsn", at.longValue(), "lsn_commit", at.longValue());
    }

    @Override
    public @Nullable BigInteger position(Map<String, ?> offset) {
        return offset.get("lsn_commit") instanceof Long at ? BigInteger.valueOf(at) : null;
    }

    @Override
    public Point idleAt(BigInteger at) {
        return Point.before(at);
    }

    @Override
    public @Nullable UnaryOperator<String> spelling(Field field) {
        Kind kind = field.type().kind();
        return field.mapping().select().equals("%s") ? text -> PostgresText.canonical(kind, text) : null;
    }
}
