package dev.tideline.common.kafka;

import dev.tideline.common.Problem;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;

/** Reads ranges of topics, outside any group. Any thread may call it; consumers are kept for the next call. */
public final class TopicScanner implements AutoCloseable {
    /** Longer than a dead producer's transaction can hold a reader back. */
    static final Duration PATIENCE = Duration.ofSeconds(90);

    private final Cluster cluster;
    private final Map<String, Object> settings;
    private final Queue<KafkaConsumer<byte[], byte[]>> idle = new ConcurrentLinkedQueue<>();

    public TopicScanner(Cluster cluster) {
        this(cluster, "read_committed");
    }

    private TopicScanner(Cluster cluster, String isolation) {
        this.cluster = cluster;
        this.settings = Map.of("fetch.max.wait.ms", 20, "isolation.level", isolation);
    }

    /** Also hands over the records of open and aborted transactions. */
    public static TopicScanner uncommitted(Cluster cluster) {
        return new TopicScanner(cluster, "read_uncommitted");
    }

    /**
     * Hands over each committed record from one offset up to, but not including, another. Both lists are by partition
     * number. Fails rather than skip records that Kafka no longer has.
     */
    public void read(Topic topic, List<Long> from, List<Long> to, Consumer<ConsumerRecord<byte[], byte[]>> action) {
        List<TopicPartition> open = new ArrayList<>(topic.allPartitions());
        open.removeIf(partition -> from.get(partition.partition()) >= to.get(partition.partition()));
        if (open.isEmpty()) {
            return;
        }
        KafkaConsumer<byte[], byte[]> consumer =
                Optional.ofNullable(idle.poll()).orElseGet(() -> cluster.newConsumer(settings));
        try {
            consumer.assign(open);
            open.forEach(partition -> consumer.seek(partition, from.get(partition.partition())));
            Instant moved = Instant.now();
            while (!open.isEmpty()) {
                ConsumerRecords<byte[], byte[]> records = consumer.poll(Duration.ofMillis(100));
                for (TopicPartition partition : records.partitions()) {
                    long end = to.get(partition.partition());
                    for (ConsumerRecord<byte[], byte[]> record : records.records(partition)) {
                        if (record.offset() < end) {
                            action.accept(record);
                        }
                    }
                }
                if (open.removeIf(partition -> consumer.position(partition) >= to.get(partition.partition()))) {
                    consumer.assign(open);
                }
                if (!records.nextOffsets().isEmpty()) {
                    moved = Instant.now();
                } else if (moved.plus(PATIENCE).isBefore(Instant.now())) {
                    throw Problem.failed(
                            "Kafka has stopped serving topic %s. Check the brokers.".formatted(topic.name()));
                }
            }
        } catch (RuntimeException e) {
            Cluster.close(consumer);
            throw e;
        }
        idle.add(consumer);
    }

    /** The same for one partition. */
    public void read(Topic topic, int partition, long from, long to, Consumer<ConsumerRecord<byte[], byte[]>> action) {
        List<Long> starts = new ArrayList<>(Collections.nCopies(topic.partitions(), 0L));
        List<Long> ends = new ArrayList<>(starts);
        starts.set(partition, from);
        ends.set(partition, to);
        read(topic, starts, ends, action);
    }

    @Override
    public void close() {
        for (KafkaConsumer<byte[], byte[]> consumer = idle.poll(); consumer != null; consumer = idle.poll()) {
            Cluster.close(consumer);
        }
    }
}
