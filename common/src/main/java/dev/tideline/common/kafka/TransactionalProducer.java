package dev.tideline.common.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tideline.common.Threads;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import org.apache.kafka.clients.producer.Callback;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.jspecify.annotations.Nullable;

/**
 * A producer whose commit returns only once every partition has the marker, and throws {@link MarkerMissed} if one
 * never will. So no transaction is written behind one that hangs. The broker would have made the next transaction wait
 * for those markers anyway. For one thread at a time.
 */
public class TransactionalProducer extends KafkaProducer<byte[], byte[]> {
    /** After this, the stable offset is more likely held by another producer's transaction than by ours. */
    private static final Duration USUAL_WAIT = Duration.ofMillis(100);

    private static final byte[] NO_KEY = "marker".getBytes(UTF_8);

    private final String id;
    private final Topics topics;
    private final HangingTransactions hanging;
    private final Map<TopicPartition, Future<RecordMetadata>> firstSent = new HashMap<>();
    private final List<Future<RecordMetadata>> sentAnywhere = new ArrayList<>();

    public TransactionalProducer(Cluster cluster, Topics topics, String id) {
        this(cluster, topics, cluster.producerSettings(Map.of(ProducerConfig.TRANSACTIONAL_ID_CONFIG, id)));
    }

    protected TransactionalProducer(Cluster cluster, Topics topics, Map<String, Object> settings) {
        super(settings, new ByteArraySerializer(), new ByteArraySerializer());
        this.id = String.valueOf(settings.get(ProducerConfig.TRANSACTIONAL_ID_CONFIG));
        this.topics = topics;
        this.hanging = new HangingTransactions(cluster, topics);
    }

    @Override
    public void beginTransaction() {
        firstSent.clear();
        sentAnywhere.clear();
        super.beginTransaction();
    }

    @Override
    public Future<RecordMetadata> send(ProducerRecord<byte[], byte[]> record, @Nullable Callback callback) {
        Future<RecordMetadata> sent = super.send(record, callback);
        if (record.partition() == null) {
            sentAnywhere.add(sent);
        } else {
            var unused = firstSent.putIfAbsent(new TopicPartition(record.topic(), record.partition()), sent);
        }
        return sent;
    }

    @Override
    public void commitTransaction() {
        super.commitTransaction();
        try {
            confirm();
        } catch (TimeoutException e) {
            // A caller would take a timeout for a commit that it may try again.
            throw new KafkaException(e);
        }
    }

    private void confirm() {
        sentAnywhere.addAll(firstSent.values());
        Map<TopicPartition, Long> starts = new HashMap<>();
        for (Future<RecordMetadata> sent : sentAnywhere) {
            RecordMetadata written = Threads.await(sent);
            starts.merge(new TopicPartition(written.topic(), written.partition()), written.offset(), Math::min);
        }
        long deadline = System.nanoTime() + USUAL_WAIT.toNanos();
        while (!starts.isEmpty() && System.nanoTime() < deadline) {
            Threads.pause(Duration.ofMillis(1));
            Map<TopicPartition, Long> stable = topics.offsets(starts.keySet(), Topics.Edge.STABLE);
            starts.entrySet().removeIf(start -> stable.getOrDefault(start.getKey(), 0L) > start.getValue());
        }
        requireEnded(starts.keySet());
    }

    /** Writes the records in one transaction. */
    public void commit(List<ProducerRecord<byte[], byte[]>> records) {
        beginTransaction();
        records.stream().map(this::send).toList().forEach(Threads::await);
        commitTransaction();
    }

    /** Which of the partitions hold a hanging transaction of this producer's id. */
    public List<HangingTransactions.Hanging> hangingIn(Collection<TopicPartition> partitions) {
        return partitions.isEmpty() ? List.of() : hanging.ofId(id, partitions);
    }

    /** Aborts what hangs in the partitions, by aborting one more transaction there. No reader sees its records. */
    public void abortIn(Collection<TopicPartition> partitions) {
        beginTransaction();
        partitions.stream()
                .map(partition -> send(new ProducerRecord<>(partition.topic(), partition.partition(), NO_KEY, null)))
                .toList()
                .forEach(Threads::await);
        super.abortTransaction();
        requireEnded(partitions);
    }

    private void requireEnded(Collection<TopicPartition> partitions) {
        List<HangingTransactions.Hanging> found = hangingIn(partitions);
        if (!found.isEmpty()) {
            throw new MarkerMissed("partition " + found.get(0).partition());
        }
    }
}
