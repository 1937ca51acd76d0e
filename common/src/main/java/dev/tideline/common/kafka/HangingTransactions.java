package dev.tideline.common.kafka;

import dev.tideline.common.Threads;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ListConsumerGroupOffsetsOptions;
import org.apache.kafka.clients.admin.ListConsumerGroupOffsetsSpec;
import org.apache.kafka.clients.admin.ListTransactionsOptions;
import org.apache.kafka.clients.admin.TransactionDescription;
import org.apache.kafka.clients.admin.TransactionListing;
import org.apache.kafka.clients.admin.TransactionState;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.errors.UnsupportedVersionException;

/**
 * Finds transactions that have ended at their coordinator and are still open in a partition, which missed the marker.
 * Some brokers skip the marker of a partition that has no leader (KAFKA-20734). Readers then stop there, and the same
 * producer's next marker decides both transactions, which can abort committed records or commit aborted ones.
 */
public final class HangingTransactions {
    /** @param start the offset of its first record in the partition */
    public record Hanging(String transactionalId, TopicPartition partition, long start) {}

    private record Open(TopicPartition partition, long producerId, long start) {}

    private static final Set<TransactionState> ENDED =
            Set.of(TransactionState.EMPTY, TransactionState.COMPLETE_COMMIT, TransactionState.COMPLETE_ABORT);
    private static final Duration PATIENCE = Duration.ofSeconds(60);

    private final Admin admin;
    private final Topics topics;

    public HangingTransactions(Cluster cluster, Topics topics) {
        this.admin = cluster.admin();
        this.topics = topics;
    }

    /** Those of one transactional id. This asks only the partitions' leaders and the id's coordinator. */
    public List<Hanging> ofId(String id, Collection<TopicPartition> partitions) {
        return among(partitions, producerIds -> List.of(id));
    }

    /** Those of any transactional id with this prefix. */
    public List<Hanging> ofPrefix(String prefix, Collection<TopicPartition> partitions) {
        return among(partitions, producerIds -> ids(prefix, producerIds));
    }

    /**
     * One counts only if it is open both before and after its coordinator says that it has ended, so a slow broker
     * raises no false alarm. This waits for markers that are still on their way.
     */
    private List<Hanging> among(Collection<TopicPartition> partitions, Function<List<Long>, List<String>> ids) {
        Map<TopicPartition, Long> ends = topics.offsets(partitions, Topics.Edge.END);
        List<TopicPartition> unstable = new ArrayList<>();
        topics.offsets(partitions, Topics.Edge.STABLE).forEach((partition, stable) -> {
            if (stable < ends.getOrDefault(partition, 0L)) {
                unstable.add(partition);
            }
        });
        List<Open> before = open(unstable);
        if (before.isEmpty()) {
            return List.of();
        }
        Map<Long, String> ended =
                ended(ids.apply(before.stream().map(Open::producerId).toList()));
        return ended.isEmpty()
                ? List.of()
                : open(unstable).stream()
                        .filter(open -> before.contains(open) && ended.containsKey(open.producerId()))
                        .map(open ->
                                new Hanging(ended.getOrDefault(open.producerId(), ""), open.partition(), open.start()))
                        .toList();
    }

    /** Whether a transaction hangs in a group's offsets: they are pending while none of its producers does anything. */
    public boolean inOffsets(String group, Collection<TopicPartition> partitions, String idPrefix) {
        if (!arePending(group, partitions)) {
            return false;
        }
        List<String> ids = ids(idPrefix, List.of());
        Map<String, TransactionDescription> before =
                Threads.await(admin.describeTransactions(ids).all());
        return !ids.isEmpty()
                && before.values().stream().allMatch(transaction -> ENDED.contains(transaction.state()))
                && arePending(group, partitions)
                && before.equals(Threads.await(admin.describeTransactions(ids).all()));
    }

    /** The client leaves out a partition whose offset is pending, and gives null for one that has none. */
    private boolean arePending(String group, Collection<TopicPartition> partitions) {
        return !Threads.await(admin.listConsumerGroupOffsets(
                                Map.of(group, new ListConsumerGroupOffsetsSpec().topicPartitions(partitions)),
                                new ListConsumerGroupOffsetsOptions().requireStable(true))
                        .partitionsToOffsetAndMetadata(group))
                .keySet()
                .containsAll(partitions);
    }

    private List<Open> open(List<TopicPartition> partitions) {
        List<Open> open = new ArrayList<>();
        try {
            Threads.await(admin.describeProducers(partitions).all())
                    .forEach((partition, state) -> state.activeProducers()
                            .forEach(producer -> producer.currentTransactionStartOffset()
                                    .ifPresent(start -> open.add(new Open(partition, producer.producerId(), start)))));
        } catch (UnsupportedVersionException olderThanTheDefect) {
            return List.of();
        }
        return open;
    }

    /** @param producerIds none for any */
    private List<String> ids(String prefix, List<Long> producerIds) {
        ListTransactionsOptions options = new ListTransactionsOptions().filterProducerIds(producerIds);
        for (Instant deadline = Instant.now().plus(PATIENCE); ; pauseBefore(deadline, Duration.ofMillis(250))) {
            try {
                return Threads.await(admin.listTransactions(options).all()).stream()
                        .map(TransactionListing::transactionalId)
                        .filter(id -> id.startsWith(prefix))
                        .toList();
            } catch (IllegalArgumentException disconnected) {
                // The client fails in this way, instead of trying again, when it loses its connection to a broker.
            }
        }
    }

    /** Those of the transactional ids that are between two transactions, by their producer ids. */
    private Map<Long, String> ended(List<String> ids) {
        for (Instant deadline = Instant.now().plus(PATIENCE); ; pauseBefore(deadline, Duration.ofMillis(10))) {
            Map<String, TransactionDescription> now =
                    new HashMap<>(Threads.await(admin.describeTransactions(ids).all()));
            now.values().removeIf(transaction -> transaction.state() == TransactionState.ONGOING);
            if (now.values().stream().allMatch(transaction -> ENDED.contains(transaction.state()))) {
                return now.entrySet().stream()
                        .collect(Collectors.toMap(entry -> entry.getValue().producerId(), Map.Entry::getKey));
            }
        }
    }

    private static void pauseBefore(Instant deadline, Duration pause) {
        if (deadline.isBefore(Instant.now())) {
            throw new TimeoutException("The brokers have not said for a minute how a transaction ended");
        }
        Threads.pause(pause);
    }
}
