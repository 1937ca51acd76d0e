package dev.tideline.consumer.stream;

import dev.tideline.common.Threads;
import dev.tideline.consumer.destination.Published;
import dev.tideline.consumer.write.Change;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiFunction;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerRebalanceListener;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.RebalanceInProgressException;
import org.apache.kafka.common.errors.RetriableException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The polling thread's side of the group: keeps a lane for each assigned partition, feeds it, and commits for it. */
final class Lanes implements ConsumerRebalanceListener, AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Lanes.class);
    private static final long BUFFER_BYTES = 24 << 20;
    private static final long QUIET_NANOS = Duration.ofSeconds(3).toNanos();
    private static final int MANY = 50;

    private final KafkaConsumer<byte[], byte[]> consumer;
    private final BiFunction<TopicPartition, Feed, Optional<Lane>> factory;
    private final Map<TopicPartition, Lane> lanes = new HashMap<>();
    private final Set<TopicPartition> fetching = new HashSet<>();
    private final AtomicLong buffered = new AtomicLong();
    private Set<String> subscribed = Set.of();
    private boolean joined;
    private long activeAt = System.nanoTime();

    /** The factory gives no lane for a partition that is not to be applied. */
    Lanes(KafkaConsumer<byte[], byte[]> consumer, BiFunction<TopicPartition, Feed, Optional<Lane>> factory) {
        this.consumer = consumer;
        this.factory = factory;
    }

    Map<TopicPartition, Lane> all() {
        return Collections.unmodifiableMap(lanes);
    }

    /** Whether the group has taken this consumer in, by when it has dropped any member that died. */
    boolean hasJoined() {
        return joined;
    }

    /** Follows these tables from now on, starting afresh on any whose topic or settings have changed. */
    void follow(Map<String, Published> tables) {
        for (TopicPartition partition : consumer.assignment()) {
            Lane lane = lanes.get(partition);
            Published table = tables.get(partition.topic());
            if (lane == null
                    || table == null
                    || !table.topic().equals(lane.table().topic())
                    || !table.route().equals(lane.table().route())) {
                replace(partition);
            }
        }
        if (!tables.isEmpty() && !subscribed.equals(tables.keySet())) {
            subscribed = Set.copyOf(tables.keySet());
            consumer.subscribe(subscribed, this);
        }
    }

    /** Polls once. A lane that is slow or stuck only pauses its partition, so the group never takes it for dead. */
    void poll(Duration timeout) {
        if (subscribed.isEmpty()) {
            Threads.pause(timeout);
            return;
        }
        // Each fetch makes the broker walk every partition, so many quiet ones are asked less often.
        if (lanes.size() >= MANY && System.nanoTime() - activeAt > QUIET_NANOS) {
            Threads.pause(Duration.ofMillis(Math.min(400, lanes.size())));
        }
        steer();
        commit();
        try {
            ConsumerRecords<byte[], byte[]> records = consumer.poll(timeout);
            activeAt = records.isEmpty() ? activeAt : System.nanoTime();
            records.nextOffsets()
                    .forEach((partition, next) -> Optional.ofNullable(lanes.get(partition))
                            .ifPresent(
                                    lane -> lane.feed().accept(Change.all(records.records(partition)), next.offset())));
        } catch (OffsetOutOfRangeException e) {
            for (TopicPartition partition : e.partitions()) {
                Optional.ofNullable(lanes.get(partition)).ifPresent(lane -> {
                    lane.feed().shut();
                    lane.distrust();
                });
            }
        }
    }

    private void steer() {
        long used = buffered.get();
        lanes.forEach((partition, lane) -> {
            long seek = lane.feed().takeSeek();
            if (seek >= 0) {
                consumer.seek(partition, seek);
            }
            // A table that has nothing to apply does not wait for those that are stuck with full buffers.
            boolean room = used < (lane.feed().isEmpty() ? BUFFER_BYTES * 3 / 2 : BUFFER_BYTES);
            if (room && lane.feed().wantsMore()) {
                if (fetching.add(partition)) {
                    consumer.resume(List.of(partition));
                }
            } else if (fetching.remove(partition)) {
                consumer.pause(List.of(partition));
            }
        });
    }

    private void commit() {
        Map<TopicPartition, OffsetAndMetadata> offsets = new HashMap<>();
        List<CompletableFuture<Boolean>> waiting = new ArrayList<>();
        lanes.forEach((partition, lane) -> {
            Feed.Outgoing outgoing = lane.feed().takeOutgoing();
            if (outgoing != null) {
                offsets.put(partition, outgoing.offset());
                waiting.add(outgoing.taken());
            }
        });
        if (!offsets.isEmpty()) {
            activeAt = System.nanoTime();
            consumer.commitAsync(offsets, (committed, error) -> {
                waiting.forEach(taken -> taken.complete(error == null));
                if (error != null) {
                    LOG.debug("Could not commit offsets", error);
                }
                // One deleted topic fails a whole commit, so repeating every failure would hold up the other tables'
                // too.
                if (error instanceof RetriableException || error instanceof RebalanceInProgressException) {
                    offsets.keySet()
                            .forEach(partition -> Optional.ofNullable(lanes.get(partition))
                                    .ifPresent(lane -> lane.feed().commitAgain()));
                }
            });
        }
    }

    @Override
    public void onPartitionsAssigned(Collection<TopicPartition> partitions) {
        joined = true;
        for (TopicPartition partition : partitions) {
            // Any position will do: the partition stays paused until its lane has read the real one.
            consumer.seek(partition, 0);
            replace(partition);
        }
    }

    @Override
    public void onPartitionsRevoked(Collection<TopicPartition> partitions) {
        Map<TopicPartition, OffsetAndMetadata> offsets = new HashMap<>();
        for (TopicPartition partition : partitions) {
            Optional.ofNullable(lanes.get(partition))
                    .map(lane -> lane.feed().latest())
                    .ifPresent(offset -> offsets.put(partition, offset));
        }
        onPartitionsLost(partitions);
        try {
            consumer.commitSync(offsets, Duration.ofSeconds(3));
        } catch (KafkaException e) {
            LOG.debug("The next owner will find its position without these offsets", e);
        }
    }

    @Override
    public void onPartitionsLost(Collection<TopicPartition> partitions) {
        for (TopicPartition partition : partitions) {
            fetching.remove(partition);
            Optional.ofNullable(lanes.remove(partition)).ifPresent(Lane::retire);
        }
    }

    private void replace(TopicPartition partition) {
        onPartitionsLost(List.of(partition));
        consumer.pause(List.of(partition));
        factory.apply(partition, new Feed(buffered)).ifPresent(lane -> lanes.put(partition, lane));
    }

    /** Commits what has been applied, and leaves the group. */
    @Override
    public void close() {
        consumer.close(CloseOptions.timeout(Duration.ofSeconds(4)));
    }
}
