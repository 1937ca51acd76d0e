package dev.tideline.cli.follow;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.tideline.common.model.Column;
import dev.tideline.common.model.ColumnType;
import dev.tideline.common.model.TableSchema;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.kafka.common.config.provider.FileConfigProvider;
import org.jspecify.annotations.Nullable;

/** A table's topic as a table of Flink SQL or ksqlDB. What the tool's own types would change is declared as text. */
final class StreamingSql {
    private static final int WIDEST_DECIMAL = 38;

    /** Where Flink's SQL connector keeps its own copy of Kafka's classes. */
    private static final String FLINK_SHADE = "org.apache.flink.kafka.shaded.";

    private StreamingSql() {}

    /**
     * The client properties for Flink's connector, with no secret in them.
     *
     * @param login the embedded broker's file of client properties, from which Flink then reads the password itself
     */
    static Map<String, String> flinkClient(Map<String, String> kafka, @Nullable Path login) {
        Map<String, String> client = new TreeMap<>(kafka);
        if (login == null) {
            client.keySet().retainAll(Set.of("bootstrap.servers"));
            return client;
        }
        String password = requireNonNull(client.remove("sasl.password"));
        client.remove("sasl.username");
        client.computeIfPresent(
                "sasl.jaas.config",
                (key, jaas) -> FLINK_SHADE + jaas.replace(password, "${file:" + login + ":sasl.password}"));
        client.put("config.providers", "file");
        client.put("config.providers.file.class", FLINK_SHADE + FileConfigProvider.class.getName());
        return client;
    }

    static String flink(TableSchema schema, String topic, Map<String, String> client) {
        List<Column> key = KeyFields.of(schema);
        List<Column> declared = schema.key().isEmpty()
                ? Stream.concat(key.stream(), schema.columns().stream()).toList()
                : schema.columns();
        return """
                CREATE TABLE %s (
                %s,
                  PRIMARY KEY (%s) NOT ENFORCED
                ) WITH (
                  'connector' = 'upsert-kafka',
                  'topic' = '%s',
                %s
                  'properties.isolation.level' = 'read_committed',
                  'key.format' = 'json',
                  'key.json.timestamp-format.standard' = 'ISO-8601',
                  'value.format' = 'json',
                  'value.json.timestamp-format.standard' = 'ISO-8601',
                  'value.fields-include' = 'EXCEPT_KEY'
                );
                """.formatted(
                name(schema),
                declared.stream()
                        .map(column -> "  " + quoted(column.name()) + " " + flinkType(column.type()))
                        .collect(joining(",\n")),
                key.stream().map(column -> quoted(column.name())).collect(joining(", ")),
                topic,
                client.entrySet().stream()
                        .map(entry -> "  'properties.%s' = '%s',"
                                .formatted(entry.getKey(), entry.getValue().replace("'", "''")))
                        .collect(joining("\n")));
    }

    /** The key is one struct, because ksqlDB expects the JSON key of a single column to be a bare value. */
    static String ksqlDb(TableSchema schema, String topic) {
        Function<Column, String> field = column -> quoted(column.name()) + " " + ksqlType(column.type());
        return """
                -- Needs ksql.streams.consumer.isolation.level=read_committed
                CREATE TABLE %s (
                  `_key` STRUCT<%s> PRIMARY KEY,
                  %s
                ) WITH (KAFKA_TOPIC = '%s', KEY_FORMAT = 'JSON', VALUE_FORMAT = 'JSON');
                """.formatted(
                        name(schema),
                        KeyFields.of(schema).stream().map(field).collect(joining(", ")),
                        schema.columns().stream().map(field).collect(joining(",\n  ")),
                        topic);
    }

    private static String flinkType(ColumnType type) {
        return switch (type.kind()) {
            case FLOAT -> "FLOAT";
            case DATE -> "DATE";
            case TIMESTAMP -> "TIMESTAMP(" + (type.scale() < 0 ? 9 : Math.min(type.scale(), 9)) + ")";
            default -> ksqlType(type);
        };
    }

    private static String ksqlType(ColumnType type) {
        return switch (type.kind()) {
            case BOOLEAN -> "BOOLEAN";
            case INTEGER -> type.max() <= Integer.MAX_VALUE ? "INT" : "BIGINT";
            case DECIMAL ->
                type.size() > 0 && type.size() <= WIDEST_DECIMAL && type.scale() >= 0 && type.scale() <= type.size()
                        ? "DECIMAL(" + type.size() + ", " + type.scale() + ")"
                        : "STRING";
            case FLOAT, DOUBLE -> "DOUBLE";
            case BINARY -> "BYTES";
            case TEXT, UUID, DATE, TIME, TIMESTAMP, TIMESTAMP_TZ -> "STRING";
        };
    }

    private static String name(TableSchema schema) {
        return quoted(String.join("_", schema.table().parts()));
    }

    private static String quoted(String name) {
        return "`" + name.replace("`", "``") + "`";
    }
}
