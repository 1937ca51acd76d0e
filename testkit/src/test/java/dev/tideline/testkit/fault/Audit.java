package dev.tideline.testkit.fault;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tideline.cli.broker.EmbeddedKafka;
import dev.tideline.common.format.Json;
import dev.tideline.testkit.scenario.Scenario;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.utils.Utils;

/** Compares the target with the source and the topics, by plain JDBC and a plain Kafka client. */
final class Audit implements AutoCloseable {
    /**
     * Rows, each with its table's name.
     *
     * @param lost the source has it, or it was published for an append table, and the target does not
     * @param repeated the target has it once more than it should
     * @param stray the target has it, and it is outdated, deleted or was never published
     */
    record Findings(List<String> lost, List<String> repeated, List<String> stray) {
        static final Findings NONE = new Findings(List.of(), List.of(), List.of());
    }

    private final Databases databases;
    private final String pipeline;
    private final KafkaConsumer<String, String> consumer;
    private final Map<String, Set<String>> published = new HashMap<>();

    Audit(Databases databases, String pipeline, String bootstrapServers) {
        this(databases, pipeline, Map.of("bootstrap.servers", bootstrapServers));
    }

    private Audit(Databases databases, String pipeline, Map<String, String> client) {
        this.databases = databases;
        this.pipeline = pipeline;
        Map<String, Object> settings = new HashMap<>(client);
        settings.putAll(
                Map.of("isolation.level", "read_committed", "auto.offset.reset", "earliest", "fetch.max.wait.ms", 50));
        consumer = new KafkaConsumer<>(settings, new StringDeserializer(), new StringDeserializer());
        consumer.assign(Stream.of(Table.values())
                .filter(table -> table.appends)
                .map(table -> new TopicPartition(table.topic(pipeline), 0))
                .toList());
    }

    static Audit ofEmbedded(Rig rig, Path dataDir) throws IOException {
        String file = EmbeddedKafka.clientFile(dataDir).toString();
        return new Audit(rig.databases, rig.pipeline, Utils.propsToStringMap(Utils.loadProps(file)));
    }

    Findings take() {
        readTopics();
        Findings findings = new Findings(new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
        for (Table table : Table.values()) {
            String query = "SELECT id, version, note%s FROM %s".formatted(table.appends ? "" : ", stamp", table);
            Set<String> topic = published.getOrDefault(table.topic(pipeline), Set.of());
            Set<String> wanted = new HashSet<>(Scenario.rows(databases.source, query));
            wanted.addAll(topic);
            Set<String> held = new HashSet<>();
            for (String row : Scenario.rows(databases.target, query)) {
                if (!held.add(row)) {
                    findings.repeated().add(table + " " + row);
                } else if (!(table.appends ? topic : wanted).contains(row)) {
                    findings.stray().add(table + " " + row);
                }
            }
            wanted.stream()
                    .filter(row -> !held.contains(row))
                    .forEach(row -> findings.lost().add(table + " " + row));
        }
        return findings;
    }

    private void readTopics() {
        Map<TopicPartition, Long> ends = consumer.endOffsets(consumer.assignment());
        while (ends.keySet().stream().anyMatch(partition -> consumer.position(partition) < ends.get(partition))) {
            for (ConsumerRecord<String, String> record : consumer.poll(Duration.ofMillis(100))) {
                if (record.value() != null && record.headers().lastHeader("schema") != null) {
                    JsonNode row = Json.read(record.value().getBytes(UTF_8), JsonNode.class);
                    published
                            .computeIfAbsent(record.topic(), topic -> new HashSet<>())
                            .add(row.get("id") + "|" + row.get("version") + "|"
                                    + row.get("note").asText());
                }
            }
        }
    }

    @Override
    public void close() {
        consumer.close(CloseOptions.timeout(Duration.ZERO));
    }
}
