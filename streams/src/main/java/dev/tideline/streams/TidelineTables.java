package dev.tideline.streams;

import static java.util.Objects.requireNonNull;

import dev.tideline.common.Problem;
import dev.tideline.common.config.TablePattern;
import dev.tideline.common.config.TopicsConfig;
import dev.tideline.common.kafka.Cluster;
import dev.tideline.common.kafka.Replication;
import dev.tideline.common.kafka.TopicNames;
import dev.tideline.common.kafka.Topics;
import dev.tideline.common.model.TableSchema;
import dev.tideline.common.state.Key;
import dev.tideline.common.state.Pipeline;
import dev.tideline.common.state.StateStore;
import dev.tideline.common.state.TableState;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.apache.kafka.common.serialization.Serde;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.StreamsConfig;
import org.apache.kafka.streams.kstream.Consumed;
import org.apache.kafka.streams.kstream.KTable;

/** The tables that a pipeline had published when {@link #read} was called. Holds no connection. */
public final class TidelineTables {
    private final Map<String, String> kafka;
    private final Replication replication;
    private final Map<TableState, TableSchema> tables = new LinkedHashMap<>();

    private TidelineTables(Pipeline pipeline) {
        this.kafka = pipeline.cluster().properties();
        this.replication = pipeline.topics().replication();
        StateStore state = pipeline.state();
        state.all(Key.TABLES).forEach(table -> tables.put(table, state.schemaOf(table)));
    }

    /** @param kafka client properties, with at least {@code bootstrap.servers} */
    public static TidelineTables read(Map<String, String> kafka, String pipeline) {
        try (Cluster cluster = Cluster.connect(kafka);
                Pipeline found = Pipeline.find(
                                cluster,
                                new Topics(
                                        cluster.admin(),
                                        new TopicNames(pipeline),
                                        new TopicsConfig(false, null, Map.of())))
                        .orElseThrow(() -> Problem.usage(
                                "Pipeline %s has published nothing yet. Check its name, or run `tideline produce --once` first."
                                        .formatted(pipeline)))) {
            return new TidelineTables(found);
        }
    }

    /** Settings for {@code KafkaStreams}. Its own defaults would also read the rows of aborted transactions. */
    public Properties settings(String applicationId) {
        return settings(kafka, replication, applicationId);
    }

    /** The same, with the application's own topics replicated as given unless the properties say otherwise. */
    public static Properties settings(Map<String, String> kafka, Replication replication, String applicationId) {
        Properties settings = settings(kafka, applicationId);
        if (!settings.containsKey(StreamsConfig.REPLICATION_FACTOR_CONFIG)) {
            replication
                    .factor()
                    .ifPresent(count -> settings.put(StreamsConfig.REPLICATION_FACTOR_CONFIG, count.toString()));
            replication
                    .minInSync()
                    .ifPresent(
                            count -> settings.putIfAbsent(StreamsConfig.topicPrefix(Replication.MIN_IN_SYNC), count));
        }
        return settings;
    }

    /** The same, from client properties alone, which leaves replication to the cluster's defaults. */
    public static Properties settings(Map<String, String> kafka, String applicationId) {
        Properties settings = new Properties();
        settings.put("max.request.size", Cluster.MAX_MESSAGE);
        settings.put("buffer.memory", Cluster.MAX_MESSAGE + (8 << 20));
        settings.put("compression.type", "lz4");
        settings.put(StreamsConfig.topicPrefix("max.message.bytes"), String.valueOf(Cluster.MAX_MESSAGE));
        settings.putAll(kafka);
        settings.put(StreamsConfig.APPLICATION_ID_CONFIG, applicationId);
        settings.put(StreamsConfig.PROCESSING_GUARANTEE_CONFIG, StreamsConfig.EXACTLY_ONCE_V2);
        return settings;
    }

    /**
     * A table's current rows. Columns map to properties whatever their letter case and underscores, and those that the
     * type lacks are ignored.
     *
     * @param keyType a record of the key's columns or, for a key of one column, that column's type
     */
    public <K, V> KTable<K, V> table(StreamsBuilder builder, String name, Class<K> keyType, Class<V> rowType) {
        return builder.table(topic(name), Consumed.with(keySerde(name, keyType), rowSerde(rowType)));
    }

    public String topic(String name) {
        return find(name).topic().name();
    }

    public TableSchema schema(String name) {
        return requireNonNull(tables.get(find(name)));
    }

    /** Writes a key byte for byte as the producer does, which joins and lookups rely on. */
    public <K> Serde<K> keySerde(String name, Class<K> keyType) {
        return RowSerdes.key(schema(name), keyType);
    }

    /** JSON with exact decimals and times. It also suits an application's own types. */
    public static <V> Serde<V> rowSerde(Class<V> rowType) {
        return RowSerdes.row(rowType);
    }

    private TableState find(String name) {
        return one(TablePattern.parse(name), tables.keySet());
    }

    /** The one published table that a name stands for. */
    public static TableState one(TablePattern name, Collection<TableState> published) {
        List<TableState> found =
                published.stream().filter(table -> name.matches(table.table())).toList();
        if (found.isEmpty()) {
            throw Problem.usage(
                    "No table %s has been published. Check the name, or run `tideline produce --once` first."
                            .formatted(name));
        }
        return found.size() == 1
                ? found.get(0)
                : found.stream()
                        .filter(table -> table.table().equals(name.literal()))
                        .findFirst()
                        .orElseThrow(() -> Problem.usage("%s could mean %s or %s. Write the whole name."
                                .formatted(
                                        name, found.get(0).table(), found.get(1).table())));
    }
}
