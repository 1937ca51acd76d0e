package dev.tideline.producer.cdc.stream;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.tideline.common.Problem;
import dev.tideline.common.format.Json;
import dev.tideline.common.model.TableName;
import java.util.Collection;
import java.util.Map;
import java.util.Properties;
import java.util.regex.Pattern;

/** The settings of Debezium's engine: tuning, then the connection, then the user's, then what keeps the promises. */
final class EngineSettings {
    private static final Map<String, String> TUNING = Map.of(
            "max.batch.size",
            "2048",
            "max.queue.size",
            "8192",
            "max.queue.size.in.bytes",
            String.valueOf(16 << 20),
            "offset.flush.interval.ms",
            "0",
            "record.processing.threads",
            "1",
            "retriable.restart.connector.wait.ms",
            "250",
            "executor.shutdown.timeout.ms",
            "500",
            "extended.headers.enabled",
            "false");

    /** These would drop or alter changes, or take over what Tideline does itself. */
    private static final Pattern REFUSED = Pattern.compile(
            "(column|table|schema|snapshot|transforms|predicates|converters|text|message|skip|skipped"
                    + "|topic|signal|post|offset|lsn|flush|slot|publication|plugin|connector|heartbeat|event|streaming|data|sourceinfo|internal)(\\..*)?");

    private EngineSettings() {}

    static void requireSafe(Map<String, String> user) {
        for (String key : user.keySet()) {
            if (REFUSED.matcher(key).matches()) {
                throw Problem.usage(
                        "source.debezium may not set %s, since changes could be lost or altered. Take it out."
                                .formatted(key));
            }
        }
    }

    static Properties of(
            Map<String, String> connector,
            Map<String, String> user,
            Collection<TableName> tables,
            Map<String, Object> offset) {
        Properties settings = new Properties();
        settings.putAll(TUNING);
        settings.putAll(connector);
        settings.putAll(user);
        settings.put("sourceinfo.struct.maker", BareSource.class.getName());
        settings.put("topic.naming.strategy", EventTopics.class.getName());
        settings.putAll(Map.of(
                "name",
                "tideline",
                "topic.prefix",
                "tideline" + System.nanoTime(),
                "table.include.list",
                tables.stream().map(EngineSettings::pattern).collect(joining(",")),
                "offset.storage",
                StartOffset.class.getName(),
                StartOffset.SETTING,
                new String(Json.write(offset), UTF_8),
                "topic.heartbeat.prefix",
                Engine.HEARTBEATS,
                "heartbeat.interval.ms",
                "100",
                "tombstones.on.delete",
                "false",
                "errors.max.retries",
                "0",
                // The connector checks all tables at once, and only at its start. Each tracker checks its own.
                "internal.log.position.check.enable",
                "false"));
        return settings;
    }

    /** Quoting would not do, since the list is split at commas first. */
    private static String pattern(TableName table) {
        return table.toString()
                .codePoints()
                .mapToObj(point -> "\\x{" + Integer.toHexString(point) + "}")
                .collect(joining());
    }
}
