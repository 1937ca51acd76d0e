package dev.tideline.common.config;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.AdminClientConfig;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.producer.ProducerConfig;

/** Reads {@code kafka} and {@code topics}, and refuses what would lose or repeat rows. */
final class KafkaKeys {
    static final List<String> TOPICS_KEYS = List.of("create", "replication", "config");

    private static final String SERVERS = "bootstrap.servers";

    /** Also behind a prefix such as {@code producer.}, which Kafka Streams would honour. */
    private static final Pattern OURS = Pattern.compile(
            "(.*\\.)?(isolation\\.level|enable\\.idempotence|acks|retries|max\\.in\\.flight\\.requests\\.per\\.connection|transactional\\.id"
                    + "|group\\.id|group\\.instance\\.id|group\\.protocol|partition\\.assignment\\.strategy|enable\\.auto\\.commit|auto\\.offset\\.reset|allow\\.auto\\.create\\.topics"
                    + "|partitioner\\.class|partitioner\\.ignore\\.keys|(key|value)\\.(de)?serializer|application\\.id|processing\\.guarantee)");

    private KafkaKeys() {}

    static void checkKeys(Node kafka) {
        Map<String, Node> properties = dotted(kafka);
        properties.forEach((key, value) -> {
            if (OURS.matcher(key).matches()) {
                throw value.problem(
                        "Tideline sets this itself, so that no row is lost, repeated or reordered. Remove it.");
            }
            // Plug-ins such as login handlers take keys of their own, so only a near miss is a typo.
            Optional<String> near = key.equals(SERVERS) ? Optional.empty() : Spelling.nearest(key, clientKeys(), 2);
            if (near.isPresent() && !near.get().equals(key)) {
                throw value.problem("Unknown key '" + value.name() + "'. Did you mean '" + near.get() + "'?");
            }
        });
        if (!properties.containsKey(SERVERS)) {
            throw kafka.problem(
                    "'bootstrap.servers' is missing. Add it, or remove the kafka section to use the embedded broker.");
        }
    }

    static Map<String, String> client(Node kafka) {
        Map<String, String> properties = new HashMap<>();
        dotted(kafka)
                .forEach((key, value) ->
                        properties.put(key, Secrets.looksSecret(key) ? value.verbatim() : text(key, value)));
        properties.forEach(Secrets::registerProperty);
        Optional.ofNullable(properties.get(SERVERS)).stream()
                .flatMap(servers -> Stream.of(servers.split(",", -1)))
                .forEach(server -> Secrets.registerUrl(server.strip()));
        return Map.copyOf(properties);
    }

    static TopicsConfig topics(Node topics) {
        topics.allow(TOPICS_KEYS);
        Map<String, String> config = new HashMap<>();
        topics.get("config")
                .map(KafkaKeys::dotted)
                .orElse(Map.of())
                .forEach((key, value) -> config.put(key, topicValue(key, value)));
        return new TopicsConfig(
                topics.get("create").map(Node::bool).orElse(true),
                topics.get("replication")
                        .map(n -> (short) n.integer(1, Short.MAX_VALUE))
                        .orElse(null),
                config);
    }

    private static String topicValue(String key, Node value) {
        String text = text(key, value);
        if (key.equals("cleanup.policy")) {
            if (!text.equalsIgnoreCase("compact")) {
                throw value.problem("A topic holds the only copy of each row's latest version, and any policy but"
                        + " 'compact' would drop rows by age. Remove it.");
            }
            return "compact";
        }
        if (key.equals("unclean.leader.election.enable") && value.bool()) {
            throw value.problem("An unclean election loses committed rows. Remove it.");
        }
        return text;
    }

    private static String text(String key, Node value) {
        if (value.isList() || key.equals(SERVERS)) {
            return String.join(",", value.items().stream().map(Node::text).toList());
        }
        return Spelling.trim(value.verbatim());
    }

    private static Map<String, Node> dotted(Node properties) {
        Map<String, Node> byKey = new LinkedHashMap<>();
        for (Node entry : properties.entries()) {
            if (entry.isMap()) {
                throw entry.problem(
                        "Write each Kafka property on one line with its dots, such as 'bootstrap.servers: host:9092'.");
            }
            Node first = byKey.putIfAbsent(Spelling.normal(entry.name()).replace('-', '.'), entry);
            if (first != null) {
                throw entry.repeats(first);
            }
        }
        return byKey;
    }

    private static List<String> clientKeys() {
        return Stream.of(ProducerConfig.configNames(), ConsumerConfig.configNames(), AdminClientConfig.configNames())
                .flatMap(Set::stream)
                .toList();
    }
}
