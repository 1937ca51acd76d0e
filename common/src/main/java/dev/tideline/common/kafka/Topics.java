package dev.tideline.common.kafka;

import static java.util.Objects.requireNonNull;

import dev.tideline.common.Problem;
import dev.tideline.common.Threads;
import dev.tideline.common.config.TopicsConfig;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.ListOffsetsOptions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.errors.TopicExistsException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;

/** Creates and inspects a pipeline's topics. */
public final class Topics {
    private static final String WEEK = String.valueOf(Duration.ofDays(7).toMillis());
    private static final Duration APPEARS_WITHIN = Duration.ofSeconds(60);

    private final Admin admin;
    private final TopicNames names;
    private final TopicsConfig config;

    public Topics(Admin admin, TopicNames names, TopicsConfig config) {
        this.admin = admin;
        this.names = names;
        this.config = config;
    }

    public TopicNames names() {
        return names;
    }

    /** Asks the cluster, which may have grown since the last call. */
    public Replication replication() {
        return Replication.of(admin, names, config);
    }

    /** How topics are created, given their numbers of partitions. */
    public List<NewTopic> definitions(Map<String, Integer> partitions) {
        Replication replication = replication();
        return partitions.entrySet().stream()
                .map(topic -> definition(topic.getKey(), topic.getValue(), replication))
                .toList();
    }

    /** Internal topics are compacted early, since every command reads them whole. */
    private NewTopic definition(String name, int partitions, Replication replication) {
        Map<String, String> settings = new TreeMap<>(Map.of(
                "cleanup.policy",
                "compact",
                "min.compaction.lag.ms",
                WEEK,
                "delete.retention.ms",
                WEEK,
                "max.message.bytes",
                String.valueOf(Cluster.MAX_MESSAGE)));
        settings.putAll(config.config());
        replication.minInSync().ifPresent(count -> settings.put(Replication.MIN_IN_SYNC, count));
        if (name.startsWith(names.internal(""))) {
            settings.putAll(Map.of(
                    "min.compaction.lag.ms", "0",
                    "delete.retention.ms", WEEK,
                    "segment.ms", "600000",
                    "min.cleanable.dirty.ratio", "0.1"));
        }
        return new NewTopic(name, Optional.of(partitions), replication.factor()).configs(settings);
    }

    /** Creates those of the topics that are missing, and refuses a ready-made one that would lose rows. */
    public Map<String, Topic> ensure(Map<String, Integer> partitions) {
        Map<String, Topic> found = describe(partitions.keySet());
        settings(found.keySet())
                .forEach((name, settings) -> lossIn(name, settings).ifPresent(loss -> {
                    throw Problem.usage(loss);
                }));
        List<String> missing = partitions.keySet().stream()
                .filter(name -> !found.containsKey(name))
                .toList();
        if (missing.isEmpty()) {
            return found;
        }
        if (!config.create()) {
            throw Problem.usage(
                    "Topic %s is missing, and topics.create is false. `tideline plan --kafka` prints the commands that create it."
                            .formatted(missing.get(0)));
        }
        List<NewTopic> definitions = definitions(
                missing.stream().collect(Collectors.toMap(name -> name, name -> partitions.getOrDefault(name, 1))));
        for (KafkaFuture<Void> created :
                admin.createTopics(definitions).values().values()) {
            try {
                Threads.await(created);
            } catch (TopicExistsException raced) {
                // Another service of the pipeline made it first, with the same settings.
            }
        }
        Instant deadline = Instant.now().plus(APPEARS_WITHIN);
        for (found.putAll(describe(missing)); found.size() < partitions.size(); found.putAll(describe(missing))) {
            if (Instant.now().isAfter(deadline)) {
                throw Problem.failed("Kafka accepted new topics, but does not list them. Check the brokers.");
            }
            Threads.pause(Duration.ofMillis(20));
        }
        // This returns once the leaders serve. A write before that can arrive out of sequence, and be retried for long.
        offsets(Topic.partitionsOf(found.values()), Edge.END);
        return found;
    }

    public Topic ensure(String name, int partitions) {
        return requireNonNull(ensure(Map.of(name, partitions)).get(name));
    }

    /** Why a topic with these settings would lose rows, and what to do about it. */
    public static Optional<String> lossIn(String topic, Map<String, String> settings) {
        boolean expires = settings.getOrDefault("cleanup.policy", "delete").contains("delete")
                && !("-1".equals(settings.get("retention.ms")) && "-1".equals(settings.get("retention.bytes")));
        return expires
                ? Optional.of(
                        ("Topic %s would lose rows, because its cleanup.policy deletes old records. Run: kafka-configs.sh"
                                        + " --bootstrap-server BROKER --alter --topic %1$s --add-config cleanup.policy=compact")
                                .formatted(topic))
                : Optional.empty();
    }

    /** The names of all the pipeline's topics. */
    public List<String> all() {
        return Threads.await(admin.listTopics().names()).stream()
                .filter(name -> name.startsWith(names.pipeline() + "."))
                .toList();
    }

    /** Leaves out those that do not exist. */
    public Map<String, Topic> describe(Collection<String> topics) {
        return describe(
                topics,
                topic -> new Topic(
                        topic.name(),
                        topic.topicId().toString(),
                        topic.partitions().size()));
    }

    /** The fewest replicas that any partition of each topic has. */
    public Map<String, Integer> copies(Collection<String> topics) {
        return describe(
                topics,
                topic -> topic.partitions().stream()
                        .mapToInt(partition -> partition.replicas().size())
                        .min()
                        .orElse(0));
    }

    private <T> Map<String, T> describe(Collection<String> topics, Function<TopicDescription, T> reader) {
        Map<String, T> found = new HashMap<>();
        admin.describeTopics(topics).topicNameValues().forEach((name, answer) -> {
            try {
                found.put(name, reader.apply(Threads.await(answer)));
            } catch (UnknownTopicOrPartitionException absent) {
                found.remove(name);
            }
        });
        return found;
    }

    public Optional<Topic> describe(String topic) {
        return Optional.ofNullable(describe(List.of(topic)).get(topic));
    }

    /** Each topic's effective settings. */
    public Map<String, Map<String, String>> settings(Collection<String> topics) {
        List<ConfigResource> resources = topics.stream()
                .map(name -> new ConfigResource(ConfigResource.Type.TOPIC, name))
                .toList();
        Map<String, Map<String, String>> settings = new HashMap<>();
        Threads.await(admin.describeConfigs(resources).all())
                .forEach((resource, entries) -> settings.put(
                        resource.name(),
                        entries.entries().stream()
                                .filter(entry -> entry.value() != null)
                                .collect(Collectors.toMap(ConfigEntry::name, ConfigEntry::value))));
        return settings;
    }

    /** The points of a partition that can be asked for. */
    public enum Edge {
        /** The first offset that has not been deleted. */
        START,
        /** How far a reader of committed records can get now. */
        STABLE,
        /** The end of all that was written. A reader gets there once the transactions that are open now have ended. */
        END
    }

    public Map<TopicPartition, Long> offsets(Collection<TopicPartition> partitions, Edge edge) {
        return offsets(
                partitions,
                edge == Edge.START ? OffsetSpec.earliest() : OffsetSpec.latest(),
                edge == Edge.STABLE ? IsolationLevel.READ_COMMITTED : IsolationLevel.READ_UNCOMMITTED);
    }

    /** By partition number. */
    public List<Long> offsets(Topic topic, Edge edge) {
        return inOrder(topic, offsets(topic.allPartitions(), edge));
    }

    /** The first record of each partition that was published at or after a time; -1 where there is none. */
    public List<Long> offsets(Topic topic, Instant time) {
        OffsetSpec spec = OffsetSpec.forTimestamp(Math.max(0, time.toEpochMilli()));
        return inOrder(topic, offsets(topic.allPartitions(), spec, IsolationLevel.READ_COMMITTED));
    }

    private static List<Long> inOrder(Topic topic, Map<TopicPartition, Long> offsets) {
        return topic.allPartitions().stream()
                .map(partition -> requireNonNull(offsets.get(partition)))
                .toList();
    }

    private Map<TopicPartition, Long> offsets(
            Collection<TopicPartition> partitions, OffsetSpec spec, IsolationLevel level) {
        Map<TopicPartition, OffsetSpec> question = new HashMap<>();
        partitions.forEach(partition -> question.put(partition, spec));
        Map<TopicPartition, Long> offsets = new HashMap<>();
        Threads.await(admin.listOffsets(question, new ListOffsetsOptions(level)).all())
                .forEach((partition, answer) -> offsets.put(partition, answer.offset()));
        return offsets;
    }
}
